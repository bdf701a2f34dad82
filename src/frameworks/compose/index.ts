// Joins all files' fragments into whole routes and bridges. A pure function of the fragments, in order of path.
// Their lines are stand-ins, which may only be copied, or compared for equality within a file.
import type { Composition, Fragment } from '../../facts/fragments.js';
import { composeChannels } from './channels.js';
import { FragmentIndex } from './fragment-index.js';
import { composeRequests } from './requests.js';
import { composeRoutes } from './routes.js';
import { composeTables } from './tables.js';

export function compose(files: readonly (readonly Fragment<number>[])[]): Composition {
  const index = new FragmentIndex(files);
  const made: Composition = { symbols: [], edges: [] };
  const routes = index.all('route').flatMap((route) => composeRoutes(index, route, made));
  made.symbols = [...routes];
  composeChannels(index, made);
  composeRequests(index, routes, made);
  composeTables(index, made);
  return made;
}
