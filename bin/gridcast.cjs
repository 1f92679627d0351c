#!/usr/bin/env node
// Starting Node's ES module loader, or compiling the bundle, each takes longer than rendering a small still.
// So this is CommonJS, and it starts from the bytecode that the build saved, if the same version of V8 saved it.

const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/cli.cjs');
// Loading bytecode takes time too, so a diff of images has its own, without the code for scenes.
const part = process.argv[2] === 'diff' && /\.png$/i.test(process.argv[3]) ? 'images' : 'scenes';
const cacheFile = join(
  __dirname,
  `../dist/${part}-${process.versions.v8}-${process.platform}-${process.arch}.cache`,
);
// The bundle is one function expression, in ASCII, which is read faster than UTF-8.
const script = new Script(readFileSync(filename, 'latin1'), {
  filename,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});
script.runInThisContext()(require, filename);

module.exports = { script, cacheFile };
