// The record in a golden, over its life: written, passed by, missing, damaged, or from another release.

import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { splitRecord, withRecord } from '../../src/formats/png/record-chunk.ts';
import { pngBytes } from '../../src/formats/png/write.ts';
import { FILES } from '../tools/review/levels.ts';
import { ROOM, sandbox } from './sandbox.ts';

const GOLDEN = 'snapshots/room.png';
const GRASSY = { ...ROOM, floor: 'grass' };
const CAUSE = /^ {2}tiles? .*: floor stone → grass: /m;
const PLACE = /^ {2}floors with texture grass, on \d+ surfaces: /m;

function suite(level = ROOM) {
  const box = sandbox({ 'scenes/room.json': level });
  expect(box.run('test --update').status).toBe(0);
  const failureOf = (edited) => {
    box.write('scenes/room.json', edited);
    const { status, stdout, stderr } = box.run('test');
    box.write('scenes/room.json', level);
    expect([status, stderr]).toEqual([1, '']);
    return stdout.toString();
  };
  return { box, failureOf };
}

/** A golden as each release wrote it, and as an optimiser leaves it. */
const FORMS = {
  '0.1.0': (png) => pngBytes(PNG.sync.read(png), { role: 'golden' }),
  '0.2.0': (png) => splitRecord(png).bare,
  stripped: (png) => PNG.sync.write(PNG.sync.read(png)),
};

function withEditedRecord(png, edit) {
  const { record, bare } = splitRecord(png);
  return withRecord(bare, Buffer.from(edit(record.toString())));
}

test('an edit that the view does not show rewrites no golden', () => {
  const { box } = suite();
  const before = box.digests('snapshots');
  box.write('scenes/room.json', { ...ROOM, sprites: [{ texture: 'urn', x: 1.5, y: 5.5 }] });
  expect(box.run('test --update')).toMatchObject({ status: 0, stderr: '' });
  expect(box.digests('snapshots')).toEqual(before);
});

test('a record holds no path of this machine, so two clones write the same bytes', () => {
  const [one, other] = [0, 1].map(() => {
    const box = sandbox({ ...FILES, 'room.json': { ...ROOM, floor: 'a.png' } });
    expect(box.run(['test', box.path('room.json'), box.path('other.tmx'), '--update']).status).toBe(0);
    return box.digests('snapshots');
  });
  expect(one).toEqual(other);
});

test.each(['0.1.0', '0.2.0'])(
  'a golden of %s passes, says only where, and gains a record on --update',
  (form) => {
    const { box, failureOf } = suite();
    const fresh = box.read(GOLDEN);
    box.write(GOLDEN, FORMS[form](fresh));
    expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
    const lines = failureOf(GRASSY).split('\n');
    expect(lines.filter((line) => line.startsWith(' '))).toEqual([
      expect.stringMatching(/^ {2}scene: /),
      expect.stringContaining('no record'),
      expect.stringMatching(PLACE),
    ]);

    expect(box.run('test --update').stderr).toMatch(/with the same pixels/);
    expect(box.read(GOLDEN).equals(fresh)).toBe(true);
    expect(failureOf(GRASSY)).toMatch(CAUSE);
  },
);

test('a stripped golden says only where, and stays stripped', () => {
  const { box, failureOf } = suite();
  box.write(GOLDEN, FORMS.stripped(box.read(GOLDEN)));
  expect(failureOf(GRASSY)).toMatch(PLACE);
  expect(box.run('test --update')).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['cut short', (text) => text.slice(0, 99)],
  ['of another shape', () => '[]'],
  ['short of a texture', (text) => text.replace(/"floor":\d/, '"floor":9')],
  ['short of a row', (text) => text.replace(/"rows":\["\d+",/, '"rows":[')],
  ['of a huge map', (text) => text.replace('"width":9', '"width":9e9')],
])('a record that is %s is as good as none', (_, edit) => {
  const { box, failureOf } = suite();
  box.write(GOLDEN, withEditedRecord(box.read(GOLDEN), edit));
  expect(box.run('test')).toMatchObject({ status: 0, stderr: '' });
  expect(failureOf(GRASSY)).toMatch(PLACE);
  box.run('test --update');
  expect(failureOf(GRASSY)).toMatch(CAUSE);
});

const DOORED = {
  ...ROOM,
  map: ROOM.map.with(2, '#..D....#'),
  tiles: { ...ROOM.tiles, D: { panel: { texture: 'red' } } },
  lights: [{ x: 1.5, y: 1.5 }],
};

test.each([
  ['0.1.0', true],
  ['0.2.0', false],
  ['stripped', false],
])('a golden of the form %s tells of the changes to the drawing since: %s', (form, isTold) => {
  const { box, failureOf } = suite(DOORED);
  box.write(GOLDEN, FORMS[form](box.read(GOLDEN)));
  const told = failureOf({ ...DOORED, floor: 'grass' }).match(/gridcast \d.*|since .*/g);
  expect(told).toEqual(
    isTold
      ? [
          expect.stringMatching(/^gridcast 0.1.0 wrote/),
          expect.stringMatching(/^since 0.2.0, a panel blocks light/),
        ]
      : null,
  );
});

test('a release that drew the scene differently is named, and then no texture is', () => {
  const level = { ...DOORED, textures: { ground: 'stone' }, floor: 'ground' };
  const edited = { ...level, textures: { ground: 'grass' } };
  const { box, failureOf } = suite(level);
  const fresh = box.read(GOLDEN);
  expect(failureOf(edited)).toMatch(/texture ground: its pixels differ/);
  for (const release of ['0.1.5', '0.10.0']) {
    box.write(
      GOLDEN,
      withEditedRecord(fresh, (text) => text.replace(/"release":"[\d.]+"/, `"release":"${release}"`)),
    );
    const failure = failureOf(edited);
    expect(failure).toContain(`gridcast ${release} wrote this golden`);
    expect(failure).toContain(release === '0.1.5' ? 'a panel blocks light' : 'is newer');
    expect(failure).not.toContain('its pixels differ');
  }
});
