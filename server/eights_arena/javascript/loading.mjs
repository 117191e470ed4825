// Loads a JavaScript bot afresh, with the files that it imports. Packages are loaded only once.
//
// Node's own `import` never forgets a module, and before version 20.19 refuses `export` in a .js
// file unless a package.json allows it. So a bot's ES modules are linked here.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";

/** @type {(specifier: string, parent: string) => string | Promise<string>} */
const resolve = import.meta.resolve;

/**
 * What `file` exports. For CommonJS, `default` is the whole of `module.exports`.
 * @param {string} file
 */
export async function loadAfresh(file) {
  const { cache } = createRequire(file);
  for (const path of Object.keys(cache)) if (!isInPackage(path)) delete cache[path];
  const copy = new Copy();
  return (await copy.run(copy.moduleOf(realpathSync(file)))).namespace;
}

/** One copy of each of a bot's modules. */
class Copy {
  modules = new Map();
  /** @type {Promise<unknown>} */
  linking = Promise.resolve(); // Node cannot link two graphs at once if they share a module.

  /** @param {any} module */
  async run(module) {
    const link = () => module.status === "unlinked" && module.link(this.find);
    await (this.linking = this.linking.then(link, link));
    await module.evaluate();
    return module;
  }

  find = async (/** @type {string} */ specifier, /** @type {{identifier: string}} */ importer) => {
    const url = await resolve(specifier, pathToFileURL(importer.identifier).href);
    if (!url.startsWith("file:")) return moduleWith(await import(url));
    const file = fileURLToPath(url);
    if (!existsSync(file)) {
      const cause = extname(file)
        ? "there is no such file"
        : "the name needs its ending, as in .js";
      throw new Error(`${importer.identifier} imports ${specifier}, but ${cause}`);
    }
    const isPackage = isInPackage(file) && extname(file) !== ".json";
    return isPackage ? moduleWith(await import(url)) : this.moduleOf(file);
  };

  /** @param {string} file */
  moduleOf(file) {
    if (!this.modules.has(file)) this.modules.set(file, this.read(file));
    return this.modules.get(file);
  }

  /** @param {string} file */
  read(file) {
    const source = readFileSync(file, "utf8");
    if (!isEsModule(file, source)) {
      const exported = createRequire(file)(file);
      return moduleWith({
        ...exported,
        default: exported?.__esModule ? exported.default : exported,
      });
    }
    const url = pathToFileURL(file).href;
    try {
      return new vm.SourceTextModule(source, {
        identifier: file,
        initializeImportMeta: (/** @type {object} */ meta) =>
          Object.assign(meta, {
            url,
            filename: file,
            dirname: dirname(file),
            resolve: (/** @type {string} */ specifier) => resolve(specifier, url),
          }),
        importModuleDynamically: async (/** @type {string} */ specifier) =>
          this.run(await this.find(specifier, { identifier: file })),
      });
    } catch (error) {
      throw withItsLine(/** @type {Error} */ (error), file, source);
    }
  }
}

/** @param {string} path */
function isInPackage(path) {
  return /[\\/]node_modules[\\/]/.test(path);
}

/**
 * A .js file is one if it has syntax that CommonJS lacks, as newer versions of Node decide it.
 * @param {string} file
 * @param {string} source
 */
function isEsModule(file, source) {
  const suffix = extname(file).toLowerCase();
  if (suffix !== ".js") return suffix === ".mjs";
  try {
    vm.compileFunction(source.replace(/^\uFEFF?#!/, "//"), [], { filename: file });
    return false;
  } catch (error) {
    if (/\b(import|export|await)\b/.test(String(error))) return true;
    throw error;
  }
}

/** @param {Record<string, unknown>} exported */
function moduleWith(exported) {
  const names = Object.keys(exported);
  const module = new vm.SyntheticModule(names, () => {
    for (const name of names) module.setExport(name, exported[name]);
  });
  return module;
}

/**
 * Node shows where a module's syntax is wrong only as it exits, so another one is asked.
 * @param {Error} error
 * @param {string} file
 * @param {string} source
 */
function withItsLine(error, file, source) {
  const check = ["--input-type=module", "--check"];
  const { stderr } = spawnSync(process.execPath, check, { input: source, encoding: "utf8" });
  const place = /\[stdin\](:\d+\n.*\n.*\n)/.exec(stderr);
  return Object.assign(error, { stack: `${file}${place?.[1] ?? "\n"}${error}` });
}
