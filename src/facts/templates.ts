// The keys under which templates, the code that renders them and the code that they call find each other.

/** Published by a template. `name` is its path below the folder of templates. */
export const templateKey = (name: string): string => `template ${name}`;
/** Published for each place that renders the template, with the variables that it passes. */
export const renderingKey = (name: string): string => `rendering ${name}`;
/** Published by what templates use without an import: a helper, a filter, a component under its selector. */
export const helperKey = (kind: string, name: string): string => `template ${kind}: ${name}`;

/** A template is the first symbol after its file. */
export const TEMPLATE_SYMBOL = 1;

/** The names of the calls that a template's directives are lowered to. */
export const INCLUDE_CALL = 'template_include';
export const COMPONENT_CALL = 'template_component';
export const ROUTE_CALL = 'template_route';

/** The rule of an edge from a link by a route's name to its handler, which is named and not run. */
export const ROUTE_LINK = 'route-link';

/** Rails names a partial's file with an underscore, and looks for a name without a folder in `folder`. */
export function railsViewName(written: string, folder: string, isPartial: boolean): string {
  const path = written.replace(/\.[^/]*$/, '');
  const whole = path.includes('/') ? path.replace(/^\//, '') : `${folder}/${path}`;
  return isPartial ? whole.replace(/[^/]*$/, '_$&') : whole;
}

/** The folder of views that a Rails controller, mailer or view at this path renders from. */
export function railsViewFolder(path: string): string | undefined {
  const [, controller, mailer, view] =
    /(?:^|\/)app\/(?:controllers\/(.+)_controller\.rb|mailers\/(.+)\.rb|views\/(.+)\/[^/]+)$/.exec(path) ?? [];
  return controller ?? mailer ?? view;
}

export const bladeViewName = (written: string): string => written.replaceAll('/', '.');
