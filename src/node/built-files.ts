/** A file that the build writes. Only the command may ask: a program that bundles the API has no dist/. */
export function builtFile(name: 'scene.schema.json' | `${'report' | 'view'}.${'html' | 'css' | 'js'}`): URL {
  return new URL(`../dist/${name}`, import.meta.url);
}
