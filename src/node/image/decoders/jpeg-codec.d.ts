// dist/jpeg-codec.cjs, which src/build/codecs.ts writes.

export { decode as decodeJpeg } from 'jpeg-js';
