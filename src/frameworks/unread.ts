// Web frameworks whose routes are not read, by the names under which manifests declare them.

interface Ecosystem {
  manifests: RegExp;
  /** Matches a line that declares the package in its first group. */
  declaration: RegExp;
  /** By package. */
  frameworks: Readonly<Record<string, string>>;
}

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    manifests: /(^|\/)package\.json$/,
    declaration: /"([@\w./-]+)"\s*:\s*"[\^~<>=*\dcwl]/g,
    frameworks: {
      '@adonisjs/core': 'AdonisJS',
      '@angular/router': 'Angular Router',
      '@apollo/server': 'Apollo Server',
      '@feathersjs/feathers': 'Feathers',
      '@hapi/hapi': 'hapi',
      '@loopback/rest': 'LoopBack',
      '@remix-run/dev': 'Remix',
      '@solidjs/router': 'Solid Router',
      '@strapi/strapi': 'Strapi',
      astro: 'Astro',
      elysia: 'Elysia',
      'ember-source': 'Ember',
      polka: 'Polka',
      restify: 'restify',
      sails: 'Sails',
      tsoa: 'tsoa',
    },
  },
  {
    manifests:
      /(^|\/)(pyproject\.toml|Pipfile|setup\.(py|cfg)|requirements[^/]*\.(txt|in)|requirements\/[^/]+\.(txt|in))$/,
    declaration: /(?:^\s*|["'])([\w-]+)(?:\[[\w, ]*\])?\s*(?:[=<>~!;]|["'],?\s*(?:$|["'\]])|$)/g,
    frameworks: {
      bottle: 'Bottle',
      cherrypy: 'CherryPy',
      'django-ninja': 'Django Ninja',
      falcon: 'Falcon',
      'flask-restful': 'Flask-RESTful',
      'flask-restx': 'Flask-RESTX',
      litestar: 'Litestar',
      pyramid: 'Pyramid',
      sanic: 'Sanic',
    },
  },
  {
    manifests: /(^|\/)Gemfile$/,
    declaration: /^\s*gem\s+["']([\w-]+)/g,
    frameworks: { grape: 'Grape', hanami: 'Hanami', padrino: 'Padrino', roda: 'Roda', sinatra: 'Sinatra' },
  },
  {
    manifests: /(^|\/)composer\.json$/,
    declaration: /"([\w-]+\/[\w-]+)"\s*:/g,
    frameworks: {
      'api-platform/core': 'API Platform',
      'cakephp/cakephp': 'CakePHP',
      'codeigniter4/framework': 'CodeIgniter',
      'laminas/laminas-mvc': 'Laminas',
      'slim/slim': 'Slim',
      'yiisoft/yii2': 'Yii',
    },
  },
  {
    manifests: /(^|\/)go\.mod$/,
    declaration: /github\.com\/([\w-]+\/[\w-]+)\S* v\S+\s*$/g,
    frameworks: {
      'beego/beego': 'Beego',
      'cloudwego/hertz': 'Hertz',
      'emicklei/go-restful': 'go-restful',
      'gobuffalo/buffalo': 'Buffalo',
      'gogf/gf': 'GoFrame',
      'julienschmidt/httprouter': 'httprouter',
      'kataras/iris': 'Iris',
      'zeromicro/go-zero': 'go-zero',
    },
  },
  {
    manifests: /(^|\/)Cargo\.toml$/,
    declaration: /^\s*([\w-]+)\s*[=.]/g,
    frameworks: { poem: 'Poem', salvo: 'Salvo', tide: 'Tide', warp: 'warp' },
  },
  {
    manifests: /(^|\/)(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml|build\.sbt|plugins\.sbt)$/,
    declaration: /["'>]([a-z]+\.[\w.]+)["':<]/g,
    frameworks: {
      'com.typesafe.play': 'Play',
      'io.dropwizard': 'Dropwizard',
      'io.javalin': 'Javalin',
      'io.micronaut': 'Micronaut',
      'io.quarkus': 'Quarkus',
      'io.vertx': 'Vert.x',
      'jakarta.ws.rs': 'JAX-RS',
      'javax.ws.rs': 'JAX-RS',
      'org.http4s': 'http4s',
      'org.playframework': 'Play',
    },
  },
  {
    manifests: /\.csproj$/,
    declaration: /Include="([\w.]+)"/g,
    frameworks: { carter: 'Carter', fastendpoints: 'FastEndpoints', servicestack: 'ServiceStack' },
  },
  {
    manifests: /(^|\/)pubspec\.yaml$/,
    declaration: /^\s+(\w+):/g,
    frameworks: { dart_frog: 'Dart Frog', shelf_router: 'Shelf' },
  },
  { manifests: /(^|\/)mix\.exs$/, declaration: /\{:(\w+),/g, frameworks: { phoenix: 'Phoenix' } },
];

/** Declarations are short; a longer line is data. */
const LONGEST_LINE = 2000;

/** The frameworks that the file at `path` declares, each with its first line. `linesOf` is asked only for a manifest. */
export function unreadFrameworksIn(path: string, linesOf: () => readonly string[]): Map<string, number> {
  const found = new Map<string, number>();
  const ecosystem = ECOSYSTEMS.find(({ manifests }) => manifests.test(path));
  if (!ecosystem) return found;
  for (const [i, line] of linesOf().entries()) {
    const isComment = /^\s*(#|\/\/)/.test(line);
    for (const [, written = ''] of isComment
      ? []
      : line.slice(0, LONGEST_LINE).trimEnd().matchAll(ecosystem.declaration)) {
      const key = written.toLowerCase();
      const name = Object.hasOwn(ecosystem.frameworks, key) ? ecosystem.frameworks[key] : undefined;
      if (name && !found.has(name)) found.set(name, i + 1);
    }
  }
  return found;
}
