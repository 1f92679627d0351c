/** A file that the build writes. This module is one folder below the package, as source and as a bundle. */
export function builtFile(name: 'worker.cjs' | 'scene.schema.json' | `report.${'html' | 'css' | 'js'}`): URL {
  return new URL(`../dist/${name}`, import.meta.url);
}
