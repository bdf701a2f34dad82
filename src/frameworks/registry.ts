import { aspnet } from './aspnet.js';
import { components } from './components.js';
import type { Framework } from './core/framework.js';
import { django } from './django.js';
import { drupal } from './drupal.js';
import { events } from './events.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { fastify } from './fastify.js';
import { fileRoutes } from './file-routes.js';
import { flask } from './flask.js';
import { chi, gin, gorilla, netHttp } from './go-routers.js';
import { hono } from './hono.js';
import { httpClients } from './http-clients.js';
import { laravel } from './laravel.js';
import { nativeCallers, nativeModules } from './native-modules.js';
import { nestjs } from './nestjs.js';
import { pageRouters } from './page-routers.js';
import { rails } from './rails.js';
import { actix, axum, rocket } from './rust-routers.js';
import { spring } from './spring.js';
import { vapor } from './vapor.js';

export const FRAMEWORKS: readonly Framework[] = [
  // One line a framework.
  actix,
  aspnet,
  axum,
  chi,
  components,
  django,
  drupal,
  events,
  express,
  fastapi,
  fastify,
  fileRoutes,
  flask,
  gin,
  gorilla,
  hono,
  httpClients,
  laravel,
  nativeCallers,
  nativeModules,
  nestjs,
  netHttp,
  pageRouters,
  rails,
  rocket,
  spring,
  vapor,
];
