import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** Programs rely on these, so add to the list but never take from it. It is no snapshot, which `vitest -u` would rewrite. */
const PROMISED = `
  ambiguous-column ambiguous-level ambiguous-number animated-image bad-bitmap bad-file-name bad-level
  bad-order bad-path-key bad-pattern bad-pose bad-sprite bad-texture bad-transforms bad-value
  bad-viewer-key broken-pipe cannot-listen changed-during-run conflicting-options damaged-array
  damaged-image depth-overflow disk-full doubtful-grid doubtful-layer duplicate-key duplicate-name
  empty-file empty-map extends-loop extra-argument eyes-apart ffmpeg-failed file-exists file-not-found foreign-file
  golden-name-clash in-wall incomplete-level internal-error leftover-frames link-leads-out
  many-images-one-file misplaced-sprite missing-argument missing-key missing-option mixed-dataset
  more-errors needless-key needless-option needs-node no-camera-matrix no-door no-encoder no-ffmpeg
  no-frames no-golden no-header no-inputs no-map no-open-cell no-path no-permission no-room no-route
  no-start no-walls not-a-file not-a-folder not-a-scene not-an-image not-utf8 nothing-to-compare off-map
  old-episodes orphan-golden out-of-memory out-of-range output-among-inputs output-clash over-limit
  path-blocked ragged-map rect-outside-image repeated-option replaces-foreign-file replaces-frame
  replaces-golden replaces-input size-mismatch stdout-in-use stdout-is-terminal syntax-error
  system-failure texture-loop two-players unknown-command unknown-key unknown-layer unknown-level
  unknown-option unknown-prop unknown-shot unknown-sprite unknown-symbol unknown-texture unknown-tile
  unsupported-image unsupported-level worker-died wrong-argument wrong-extension yaml-trap too-few-layouts
`
  .trim()
  .split(/\s+/);

const LIST = 'src/base/error-codes.ts';
const quotedIn = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/'([a-z][a-z\d-]+)'/g)].map(([, word]) => word);

test('no code is removed, renamed or listed twice, and a new one is added here', () => {
  expect(quotedIn(LIST).sort()).toEqual(PROMISED.toSorted());
});

test('every code is used', () => {
  const sources = readdirSync('src', { recursive: true })
    .map((name) => join('src', name))
    .filter((file) => file.endsWith('.ts') && file !== join(LIST));
  const used = new Set(sources.flatMap(quotedIn));
  expect(quotedIn(LIST).filter((code) => !used.has(code))).toEqual([]);
});
