// dist/zstd-codec.cjs, which src/build/codecs.ts writes.

export { ZSTDDecoder } from 'zstddec';
