// How the services of `.proto` files are found from any language.

export const SERVICE_LANGUAGE = 'protobuf';
/** Published by every file that declares a service. */
export const ANY_SERVICE_KEY = 'services';
export const serviceKey = (name: string): string => `service ${name}`;
