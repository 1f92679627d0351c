// Builds the third-party decoders that need changes to work here. Each becomes one script, which is loaded when first needed.

import { readFileSync } from 'node:fs';
import type { BuildOptions } from 'esbuild';
import type { Bundled } from './dist.ts';
import { bundle } from './esbuild.ts';

const LIBWEBP = '@jsquash/webp/codec/dec/webp_dec';
const MOZJPEG = '@jsquash/jpeg/codec/dec/mozjpeg_dec';

/** An instance's memory never shrinks, so each image gets a new one. */
const WEBP = `
import start from '${LIBWEBP}.js';
import binary from '${LIBWEBP}.wasm';
import { initEmscriptenModule } from '@jsquash/webp/utils.js';

export { binary };
let compiled;
export async function decodeWebp(bytes) {
  compiled ??= new WebAssembly.Module(Buffer.from(binary, 'base64'));
  return (await initEmscriptenModule(start, compiled, { locateFile: String })).decode(bytes);
}`;

const JSQUASH: BuildOptions = {
  // A user's bundler would not follow a .wasm file.
  loader: { '.wasm': 'base64' },
  // The library adds to the global object, which belongs to the user's program. It gets one of its own.
  define: { globalThis: 'ownGlobal', self: 'ownGlobal', 'import.meta.url': 'ownGlobal.url' },
  banner: { js: `const ownGlobal={Uint8ClampedArray,url:''};` },
};

/** The package offers no way to change two of libjpeg's settings, so each is changed where its code holds the number. */
function jpegSource(): string {
  const binary = readFileSync(`node_modules/${MOZJPEG}.wasm`);
  // In `cinfo.out_color_space = JCS_EXT_RGBA`. libjpeg cannot make that from inks, but gives them as JCS_CMYK, which is 4.
  const colorSpace = offsetOfConstant(binary, '2003', 12, '3602bc01');
  // In `trace_level < 3`, which hides every warning but the first. A harmless one would hide the one of missing data.
  const warningLevel = offsetOfConstant(binary, '280268', 3, '48');
  return `
import start from '${MOZJPEG}.js';
import binary from '${MOZJPEG}.wasm';
import { initEmscriptenModule } from '@jsquash/jpeg/utils.js';

export { binary };
const compiled = {};
const idle = {};
function compile(isCmyk) {
  const code = Buffer.from(binary, 'base64');
  code[${warningLevel}] = 0;
  if (isCmyk) code[${colorSpace}] = 4;
  return new WebAssembly.Module(code);
}
export async function decodeJpeg(bytes, isCmyk, onMessage) {
  compiled[isCmyk] ??= compile(isCmyk);
  const printErr = (message) => codec.onMessage(message);
  const codec = idle[isCmyk] ?? (await initEmscriptenModule(start, compiled[isCmyk], { locateFile: String, printErr }));
  // Starting takes longer than a small image does. An instance is used again unless it fails or its memory grows.
  delete idle[isCmyk];
  const memory = codec.HEAPU8.length;
  codec.onMessage = onMessage;
  const image = codec.decode(bytes, false);
  if (codec.HEAPU8.length === memory) idle[isCmyk] = codec;
  return image;
}`;
}

/** Finds the number in the one `i32.const` instruction that stands between the given hexadecimal bytes. */
function offsetOfConstant(binary: Buffer, before: string, value: number, after: string): number {
  const start = Buffer.from(`${before}41`, 'hex');
  const code = Buffer.concat([start, Buffer.of(value), Buffer.from(after, 'hex')]);
  const at = binary.indexOf(code);
  if (at < 0 || at !== binary.lastIndexOf(code)) throw new Error(`${MOZJPEG}.wasm is not built as it was`);
  return at + start.length;
}

/** A script's text as an expression that takes the image decoders' WebAssembly from their scripts, so that the package has it once. */
export function withSharedBinaries(script: string): string {
  return Object.entries({ jpeg: MOZJPEG, webp: LIBWEBP }).reduce(
    (text, [name, library]) =>
      text.replace(
        readFileSync(`node_modules/${library}.wasm`, 'base64'),
        `"+require('./${name}-codec.cjs').binary+"`,
      ),
    JSON.stringify(script),
  );
}

export function buildCodecs(): Promise<Bundled[]> {
  return Promise.all([
    buildCodec('jpeg', jpegSource(), JSQUASH),
    // It would load its own WebAssembly through `fetch`, which takes Node long to start.
    buildCodec('zstd', `export { ZSTDDecoder } from 'zstddec';`, { define: { fetch: 'undefined' } }),
    buildCodec('webp', WEBP, JSQUASH),
  ]);
}

function buildCodec(name: string, contents: string, options: BuildOptions): Promise<Bundled> {
  return bundle({
    ...options,
    stdin: { contents, resolveDir: '.' },
    outfile: `dist/${name}-codec.cjs`,
    platform: 'node',
    minify: true,
  });
}
