// `view` as far as it goes without a browser. test/outside/view.test.ts has the page.

import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { get, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox, until } from '../../cli/sandbox.ts';
import { expectFaults, expectWording, fault, faultsOf, worded } from '../../faults.ts';
import { serve, stateOf } from './serving.ts';

async function ask(address, route, options = {}) {
  const path = route + new URL(address).search;
  const [response] = await once(request(address, { path, ...options }).end(), 'response');
  const body = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: response.headers, body };
}

/** The updates so far, which grow as more come. */
async function updatesOf(address) {
  const [response] = await once(get(address.replace('/?', '/updates?')), 'response');
  onTestFinished(() => void response.destroy());
  const updates = [];
  response
    .on('error', () => {})
    .on('data', (text) => {
      for (const [, json] of String(text).matchAll(/^data: (.*)/gm)) updates.push(JSON.parse(json));
    });
  await until(() => expect(updates.length).toBeGreaterThan(0));
  return updates;
}

const manifestOf = async (address, { manifest }) =>
  JSON.parse((await ask(address, `/blobs/${manifest}`)).body);

test('serves the page to its own address alone, and no file; Ctrl-C ends it', async () => {
  const box = sandbox();
  const { address, running } = await serve(box, 'room.json');
  const { port, hostname } = new URL(address);
  expect(hostname).toBe('127.0.0.1');
  const page = await ask(address, '/');
  expect(page.status).toBe(200);
  expect(page.headers['cache-control']).toBe('no-store');
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; .*frame-ancestors 'none'$/);
  expect(page.headers['content-security-policy']).not.toMatch(/'unsafe-/);

  const statusOf = async (path, options = {}) => (await ask(address, path, options)).status;
  const [{ manifest }] = await updatesOf(address);
  expect(
    await statusOf('/', { headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } }),
  ).toBe(200);
  for (const path of ['/', '/updates', `/blobs/${manifest}`]) {
    for (const host of [`example.test:${port}`, `127.0.0.1.example.test:${port}`, '127.0.0.1:1'])
      expect(await statusOf(path, { headers: { host } })).toBe(403);
    for (const origin of ['http://example.test', 'null', 'http://127.0.0.1:1'])
      expect(await statusOf(path, { headers: { origin } })).toBe(403);
  }
  for (const path of ['/room.json', '/blobs/../room.json', '/blobs/room', box.path('room.json'), '//', '/%'])
    expect(await statusOf(path)).toBe(404);
  expect(await statusOf('/', { method: 'PUT' })).toBe(405);

  const second = box.run(`view room.json --no-open --port ${port}`);
  expectFailure(second, fault('cannot-listen', port, 'in use', '--port'));
  expectWording(faultsOf(second.stderr)[0].text.replace(port, '8080'));
  running.child.kill('SIGINT');
  expect(await running.ended).toEqual([null, 'SIGINT']);
  expect(box.list()).toEqual(['room.json']);
});

test('every route needs the token, and a refusal gives nothing away', async () => {
  const { address } = await serve(sandbox(), 'room.json');
  const { origin, searchParams } = new URL(address);
  const token = searchParams.get('token');
  const [{ manifest }] = await updatesOf(address);
  const challenge = (await ask(origin, '/')).headers['gridcast-challenge'];
  const wrong = ['', token.slice(0, -1), `${token}0`, '0'.repeat(64), challenge].map(
    (text) => `?token=${text}`,
  );
  for (const path of ['/', '/updates', `/blobs/${manifest}`, '/blobs/none', '/none']) {
    for (const query of ['', ...wrong]) {
      const { status, headers, body } = await ask(origin + query, path);
      expect([status, String(body)]).toEqual([403, expect.stringMatching(/^Open the whole address .*\n$/)]);
      expect(JSON.stringify(headers)).not.toContain(token);
    }
  }
  const { headers, body } = await ask(address, '/');
  expect([headers['set-cookie'], headers['referrer-policy']]).toEqual([undefined, 'no-referrer']);
  expect(String(body)).not.toContain(token);
});

test('the token outlasts a restart, differs by port and by user, and comes from a private file', async () => {
  const box = sandbox();
  const tokenOf = ({ address }) => new URL(address).searchParams.get('token');
  const first = await serve(box, 'room.json');
  const { port } = new URL(first.address);
  expect(tokenOf(await serve(box, 'room.json'))).not.toBe(tokenOf(first));
  await first.stop();
  const again = await serve(box, 'room.json', '--port', port);
  expect(again.address).toBe(first.address);
  await again.stop();
  expect(tokenOf(await serve(sandbox(), 'room.json', '--port', port))).not.toBe(tokenOf(first));
  const modes = ['gridcast', 'gridcast/view-key'].map(
    (name) => statSync(stateOf(box).path(name)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600]);
});

test.each([
  // Windows has no modes.
  ...(process.platform === 'win32'
    ? []
    : [
        [
          'others can read',
          'gridcast/view-key',
          '0'.repeat(64),
          0o644,
          worded('bad-viewer-key', 'view-key', 'other users'),
        ],
      ]),
  ['is damaged', 'gridcast/view-key', '', 0o600, worded('bad-viewer-key', 'view-key', 'damaged')],
  ['cannot be stored', 'gridcast', 'a file', 0o600, fault('file-exists', 'view-key')],
])('a key that %s gives way to one for this run alone', async (_, name, text, mode, expected) => {
  const box = sandbox();
  stateOf(box).write(name, text);
  chmodSync(stateOf(box).path(name), mode);
  const first = await serve(box, 'room.json');
  expect((await ask(first.address, '/')).status).toBe(200);
  await first.stop();
  expectFaults(first.running.stderr, expected);
  expect(first.running.stderr).toContain('will not reconnect');
  expect((await serve(box, 'room.json', '--port', new URL(first.address).port)).address).not.toBe(
    first.address,
  );
});

test('a save sends only what changed, and a bad one keeps the last good level', async () => {
  const box = sandbox({ 'room.json': roomWith('wall.png'), 'wall.png': foreignPng() });
  const { address } = await serve(box, 'room.json');
  const updates = await updatesOf(address);
  const first = await manifestOf(address, updates[0]);

  box.write('room.json', { ...roomWith('wall.png'), floor: 'planks' });
  await until(() => expect(updates.at(-1).manifest).not.toBe(updates[0].manifest));
  const good = updates.at(-1);
  const { blobs } = await manifestOf(address, good);
  expect(blobs.filter((blob) => !first.blobs.includes(blob))).toHaveLength(1);

  box.write('room.json', roomWith('later.png'));
  await until(() =>
    expect(updates.at(-1).faults).toMatchObject([
      { code: 'file-not-found', file: 'room.json', place: { line: 1 } },
    ]),
  );
  expect(updates.at(-1).manifest).toBe(good.manifest);
  box.write('later.png', foreignPng(10));
  await until(() => expect(updates.at(-1).faults).toEqual([]));
});

test('an extended file is followed, also while it is missing or broken', async () => {
  const box = sandbox({ 'room.json': { extends: 'common.json' }, 'common.json': ROOM });
  const updates = await updatesOf((await serve(box, 'room.json')).address);
  const shows = (...faults) => until(() => expect(updates.at(-1).faults).toMatchObject(faults));
  box.write('common.json', { extends: 'base.json' });
  await shows({ code: 'file-not-found', file: 'common.json' });
  box.write('base.json', '{');
  await shows({ code: 'syntax-error', file: 'base.json' });
  box.write('base.json', roomWith('metal'));
  await shows();
  expect(updates.at(-1).manifest).not.toBe(updates[0].manifest);
});

test.each([
  ['view missing.json --no-open', fault('file-not-found', 'missing.json')],
  ['view room.json --no-open --port 70000', fault('bad-value', '--port', 0, 65535)],
  ['view room.json -o room.json', worded('wrong-extension', 'room.json', '.html')],
  ['view room.html -o room.html', fault('replaces-input', 'room.html')],
  ['view room.json -o a.html --port 80', fault('conflicting-options', '--port', /-o\b|--output/)],
  ['render room.json --door 1,1,1', fault('no-door', '1,1')],
  ['render room.json --door 1,1', fault('bad-value', '--door', '"1,1"')],
])('%s is refused', (command, expected) => {
  const box = sandbox({ 'room.json': ROOM, 'room.html': ROOM });
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(['room.html', 'room.json']);
});

test('--lens and --door give the picture of a scene that says the same', () => {
  const withDoor = (open, lens) => ({
    ...ROOM,
    map: ROOM.map.with(3, '#...D...#'),
    tiles: { ...ROOM.tiles, D: { panel: { texture: 'door', along: 'y', open } } },
    camera: { ...ROOM.camera, lens },
  });
  const box = sandbox({ 'shut.json': withDoor(0, 'flat'), 'open.json': withDoor(0.5, 'angular') });
  box.run('render shut.json --lens angular --door 4,3,0.5');
  box.run('render open.json');
  expect(box.picture('shut.png').data).toEqual(box.picture('open.png').data);
  expect(String(box.run('probe shut.json 50,20 --door 4,3,1').stdout)).toContain('Hit wall');
  expect(String(box.run('probe shut.json 50,20').stdout)).toContain('Hit panel');
});
