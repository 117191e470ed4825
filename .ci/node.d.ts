// Node's modules are left untyped, because @types/node would give the page Node's globals too.
declare module "node:*";
