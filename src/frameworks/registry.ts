import { components } from './components.js';
import type { Framework } from './core/framework.js';
import { bull } from './messages/bull.js';
import { celery } from './messages/celery.js';
import { djangoSignals } from './messages/django-signals.js';
import { events } from './messages/events.js';
import { laravelMessages } from './messages/laravel-messages.js';
import { mediatr } from './messages/mediatr.js';
import { actionMailer, rubyJobs } from './messages/ruby-jobs.js';
import { springEvents } from './messages/spring-events.js';
import { springQueues } from './messages/spring-queues.js';
import { nativeCallers, nativeModules } from './native-modules.js';
import { grpc, protocolFiles } from './requests/grpc.js';
import { httpClients } from './requests/http-clients.js';
import { pythonClients } from './requests/python-clients.js';
import { dotnetTests, goTests, nodeTests, phpTests, railsTests, springTests } from './requests/test-clients.js';
import { trpc } from './requests/trpc.js';
import { wrappers } from './requests/wrappers.js';
import { aspnet } from './routers/aspnet.js';
import { django } from './routers/django.js';
import { drupal } from './routers/drupal.js';
import { echo } from './routers/echo.js';
import { express } from './routers/express.js';
import { fastapi } from './routers/fastapi.js';
import { fastify } from './routers/fastify.js';
import { fiber } from './routers/fiber.js';
import { fileRoutes } from './routers/file-routes.js';
import { flask } from './routers/flask.js';
import { chi, gin, gorilla, netHttp } from './routers/go-routers.js';
import { hono } from './routers/hono.js';
import { koa } from './routers/koa.js';
import { ktor } from './routers/ktor.js';
import { laravel } from './routers/laravel.js';
import { nestjs } from './routers/nestjs.js';
import { pageRouters } from './routers/page-routers.js';
import { rails } from './routers/rails.js';
import { actix, axum, rocket } from './routers/rust-routers.js';
import { spring } from './routers/spring.js';
import { symfony } from './routers/symfony.js';
import { vapor } from './routers/vapor.js';
import { activeRecord } from './tables/active-record.js';
import { djangoOrm } from './tables/django-orm.js';
import { eloquent } from './tables/eloquent.js';
import { entityFramework } from './tables/entity-framework.js';
import { gorm } from './tables/gorm.js';
import { jpa } from './tables/jpa.js';
import { mybatis } from './tables/mybatis.js';
import { prisma } from './tables/prisma.js';
import { sqlalchemy } from './tables/sqlalchemy.js';
import { typeorm } from './tables/typeorm.js';
import { laravelViews } from './templates/laravel-views.js';
import { pythonTemplates } from './templates/python-templates.js';
import { railsViews } from './templates/rails-views.js';
import { razorViews } from './templates/razor-views.js';

export const FRAMEWORKS: readonly Framework[] = [
  // One line a framework.
  actionMailer,
  activeRecord,
  actix,
  aspnet,
  axum,
  bull,
  celery,
  chi,
  components,
  django,
  djangoOrm,
  djangoSignals,
  dotnetTests,
  drupal,
  echo,
  eloquent,
  entityFramework,
  events,
  express,
  fastapi,
  fastify,
  fiber,
  fileRoutes,
  flask,
  gin,
  gorilla,
  gorm,
  goTests,
  grpc,
  hono,
  httpClients,
  jpa,
  koa,
  ktor,
  laravel,
  laravelMessages,
  laravelViews,
  mediatr,
  mybatis,
  nativeCallers,
  nativeModules,
  nestjs,
  netHttp,
  nodeTests,
  pageRouters,
  phpTests,
  prisma,
  protocolFiles,
  pythonClients,
  pythonTemplates,
  rails,
  railsTests,
  railsViews,
  razorViews,
  rocket,
  rubyJobs,
  spring,
  springEvents,
  springQueues,
  springTests,
  sqlalchemy,
  symfony,
  trpc,
  typeorm,
  vapor,
  wrappers,
];
