import { build } from 'esbuild';

/** An instance's memory never shrinks, so each image gets a new one. */
const ENTRY = `
import start from '@jsquash/webp/codec/dec/webp_dec.js';
import binary from '@jsquash/webp/codec/dec/webp_dec.wasm';
import { initEmscriptenModule } from '@jsquash/webp/utils.js';

let compiled;
export async function decodeWebp(bytes) {
  compiled ??= new WebAssembly.Module(Buffer.from(binary, 'base64'));
  return (await initEmscriptenModule(start, compiled, { locateFile: String })).decode(bytes);
}`;

/**
 * Puts libwebp's WebAssembly and its loader in one script, which a user's bundler can follow as it cannot a .wasm file.
 * Returns the paths of the files that went into it.
 */
export async function buildLibwebp(): Promise<string[]> {
  const { metafile } = await build({
    stdin: { contents: ENTRY, resolveDir: '.' },
    outfile: 'dist/libwebp.cjs',
    bundle: true,
    platform: 'node',
    minify: true,
    legalComments: 'none',
    metafile: true,
    loader: { '.wasm': 'base64' },
    // The loader adds to the global object, which belongs to the user's program. It gets one of its own.
    define: { globalThis: 'ownGlobal', self: 'ownGlobal', 'import.meta.url': 'ownGlobal.url' },
    banner: { js: `const ownGlobal={Uint8ClampedArray,url:''};` },
  });
  return Object.keys(metafile.inputs);
}
