import { components } from './components.js';
import type { Framework } from './core/framework.js';
import { events } from './messages/events.js';
import { nativeCallers, nativeModules } from './native-modules.js';
import { httpClients } from './requests/http-clients.js';
import { aspnet } from './routers/aspnet.js';
import { django } from './routers/django.js';
import { drupal } from './routers/drupal.js';
import { express } from './routers/express.js';
import { fastapi } from './routers/fastapi.js';
import { fastify } from './routers/fastify.js';
import { fileRoutes } from './routers/file-routes.js';
import { flask } from './routers/flask.js';
import { chi, gin, gorilla, netHttp } from './routers/go-routers.js';
import { hono } from './routers/hono.js';
import { laravel } from './routers/laravel.js';
import { nestjs } from './routers/nestjs.js';
import { pageRouters } from './routers/page-routers.js';
import { rails } from './routers/rails.js';
import { actix, axum, rocket } from './routers/rust-routers.js';
import { spring } from './routers/spring.js';
import { vapor } from './routers/vapor.js';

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
