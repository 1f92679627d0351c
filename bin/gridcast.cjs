#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader takes longer than rendering a small still.
require('../dist/cli.cjs');
