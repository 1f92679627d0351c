#!/usr/bin/env node
// Starting Node's ES module loader, or compiling the bundle, each takes longer than rendering a small still.
// So this is CommonJS, and it starts from the bytecode that the build saved.

const { existsSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');

const root = dirname(__dirname);
const bundleFile = join(root, 'dist/cli.cjs');
const bytecodeFile = join(root, 'dist/cli.bytecode');

// Only a clone has sources. The tests and the benchmark build first, and set GRIDCAST_BUILT to skip this.
if (!process.env.GRIDCAST_BUILT && existsSync(join(root, 'src'))) {
  const freshness = join(root, 'dist/.build/freshness.cjs');
  if (!existsSync(freshness)) exitUnbuilt();
  if (!require(freshness).buildIfStale(root)) process.exit(2);
}
if (!existsSync(bundleFile)) exitUnbuilt();

const bundle = readFileSync(bundleFile);
// The bundle is one function expression, in ASCII, which is read faster than UTF-8.
const script = new Script(bundle.toString('latin1'), {
  // The bytecode holds this name, so it is not the builder's real path.
  filename: 'gridcast/dist/cli.cjs',
  cachedData: readBytecode(),
});
script.runInThisContext()(require, bundleFile);

function exitUnbuilt() {
  const command = existsSync(join(root, 'node_modules')) ? 'npm run build' : 'npm ci';
  console.error(`gridcast is not built yet. Run \`${command}\` in ${root}`);
  process.exit(2);
}

/** V8 checks only the bundle's length, and damaged bytecode can crash it. So the file ends with this checksum. */
function checksum(bytecode) {
  const engine = `${process.versions.v8} ${process.platform} ${process.arch}`;
  const sum = Buffer.alloc(4);
  sum.writeUInt32LE(crc32(bytecode, crc32(bundle, crc32(engine))));
  return sum;
}

function readBytecode() {
  try {
    const saved = readFileSync(bytecodeFile);
    // A checksum at the start would misalign the bytecode, which V8 would then copy.
    const bytecode = saved.subarray(0, -4);
    return checksum(bytecode).equals(saved.subarray(-4)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** For the build: the file's content, with every function that has run so far. */
exports.bytecodeToSave = () => {
  const bytecode = script.createCachedData();
  return Buffer.concat([bytecode, checksum(bytecode)]);
};
