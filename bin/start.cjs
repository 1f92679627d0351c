// `npm start` renders a sample scene, and `npm start -- <arguments>` runs any command.

const { join } = require('node:path');

// npm moves to the clone's root, but paths should be relative to where they were typed.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) {
  const root = join(__dirname, '..');
  process.argv.push('render', join(root, 'scenes/courtyard.yaml'), '-o', join(root, 'courtyard.png'));
}
require('./gridcast.cjs');
