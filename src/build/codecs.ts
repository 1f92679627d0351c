// Builds the third-party decoders that need changes to work here. Each becomes one script, which is loaded when first needed.

import { readFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';

/** An instance's memory never shrinks, so each image gets a new one. */
const WEBP = `
import start from '@jsquash/webp/codec/dec/webp_dec.js';
import binary from '@jsquash/webp/codec/dec/webp_dec.wasm';
import { initEmscriptenModule } from '@jsquash/webp/utils.js';

let compiled;
export async function decodeWebp(bytes) {
  compiled ??= new WebAssembly.Module(Buffer.from(binary, 'base64'));
  return (await initEmscriptenModule(start, compiled, { locateFile: String })).decode(bytes);
}`;

const JPEG = `export { default as decodeJpeg } from 'jpeg-js/lib/decoder.js';`;

/**
 * jpeg-js allocates a buffer for each block of 8×8 samples, which is a third of its time and memory. This gives it one
 * for each row of blocks. Other decoders are faster still, but give other pixels, which would fail users' golden images.
 */
const bufferForEachRow: Plugin = {
  name: 'buffer-for-each-row',
  setup({ onLoad }) {
    onLoad({ filter: /decoder\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const contents = source.replace(
        'row.push(new Int32Array(64));',
        'row.push(new Int32Array(j ? row[0].buffer : new ArrayBuffer(256 * blocksPerLineForMcu), 256 * j, 64));',
      );
      if (contents === source) throw new Error('jpeg-js no longer allocates its blocks as it did');
      return { contents };
    });
  },
};

/** Returns the paths of the files that went into them. */
export async function buildCodecs(): Promise<string[]> {
  const inputs = await Promise.all([
    buildCodec('jpeg', JPEG, { plugins: [bufferForEachRow] }),
    // It would load its own WebAssembly through `fetch`, which takes Node long to start.
    buildCodec('zstd', `export { ZSTDDecoder } from 'zstddec';`, { define: { fetch: 'undefined' } }),
    buildCodec('webp', WEBP, {
      // A user's bundler would not follow a .wasm file.
      loader: { '.wasm': 'base64' },
      // The library adds to the global object, which belongs to the user's program. It gets one of its own.
      define: { globalThis: 'ownGlobal', self: 'ownGlobal', 'import.meta.url': 'ownGlobal.url' },
      banner: { js: `const ownGlobal={Uint8ClampedArray,url:''};` },
    }),
  ]);
  return inputs.flat();
}

async function buildCodec(name: string, contents: string, options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({
    ...options,
    stdin: { contents, resolveDir: '.' },
    outfile: `dist/${name}-codec.cjs`,
    bundle: true,
    platform: 'node',
    minify: true,
    legalComments: 'none',
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
