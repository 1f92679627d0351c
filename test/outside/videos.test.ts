// ffprobe and ffmpeg read what gridcast writes.

import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ROOM, ROOT, sandbox } from '../cli/sandbox.ts';
import { launchChromium } from './browser.ts';

const CRYPT = `${ROOT}scenes/crypt.yaml`;

/** Strong, flat colours, which a wrong matrix or range would shift by many levels. */
const PLAIN = { ...ROOM, tiles: { '#': { wall: '#e02020' }, '.': {} }, floor: '#20d030', ceiling: '#2030e0' };

function tool(name, args) {
  return execFileSync(name, ['-v', 'error', ...args], { maxBuffer: 1 << 28 });
}

function probe(file) {
  const args = '-count_frames -show_streams -show_format -show_packets -of json'.split(' ');
  const { streams, format, packets } = JSON.parse(tool('ffprobe', [...args, file]));
  const seconds = packets.reduce((sum, packet) => sum + Number(packet.duration_time), 0);
  return {
    ...streams[0],
    frames: Number(streams[0].nb_read_frames),
    seconds,
    stated: Number(format.duration),
  };
}

function decode(file, inputOptions = []) {
  const options = '-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -';
  return tool('ffmpeg', [...inputOptions, '-i', file, ...options.split(' ')]);
}

/** Writes a turn as a film, and returns the pixels of the same turn written as PNG files. */
function turn(box, scene, film, flags) {
  for (const output of [film, 'frames']) {
    const { status, stderr, stdout } = box.run(['turntable', scene, '-o', output, ...flags.split(' ')]);
    expect(status, stderr).toBe(0);
    if (output === '-') box.write('stream', stdout);
  }
  return Buffer.concat(box.list('frames').map((name) => box.picture(`frames/${name}`).data));
}

function meanError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  return actual.reduce((sum, level, at) => sum + Math.abs(level - expected[at]), 0) / (0.75 * actual.length);
}

test('a PNG stream', () => {
  const box = sandbox();
  const expected = turn(box, 'room.json', '-', '--frames 25');
  expect(decode(box.path('stream'), ['-f', 'image2pipe']).equals(expected)).toBe(true);
});

test('a raw stream', () => {
  const box = sandbox();
  const expected = turn(box, 'room.json', 'more', '--frames 25');
  box.write('stream', box.run('turntable room.json -o - --raw --frames 25').stdout);
  const options = '-f rawvideo -pixel_format rgba -video_size 64x40'.split(' ');
  expect(decode(box.path('stream'), options).equals(expected)).toBe(true);
});

test.each([
  [30, 90, 3],
  [24, 90, 3.75],
  [60, 75, 1.5],
])('a GIF of 90 frames at %i a second has %i pictures and lasts %d s', (fps, frames, seconds) => {
  const box = sandbox();
  box.run(`turntable room.json -o out.gif --frames 90 --fps ${fps}`);
  expect(probe(box.path('out.gif'))).toMatchObject({ frames, seconds: expect.closeTo(seconds, 5) });
});

test('a GIF of few colours is exact, even one that shows in a single frame', () => {
  const frames = Array.from({ length: 200 }, (_, index) => (index === 2 ? '#e12020' : '#e02020'));
  const box = sandbox({ 'room.json': { ...PLAIN, tiles: { '#': { wall: { frames, rate: 25 } }, '.': {} } } });
  const expected = turn(box, 'room.json', 'out.gif', '--frames 200 --fps 25 --time 0.01 --scale 2');
  expect(expected.includes(Buffer.from('e12020ff', 'hex'))).toBe(true);
  expect(decode(box.path('out.gif')).equals(expected)).toBe(true);
});

test('a GIF of a lit scene is close', () => {
  const box = sandbox();
  const expected = turn(box, CRYPT, 'out.gif', '--frames 30 --size 160x100');
  expect(meanError(decode(box.path('out.gif')), expected)).toBeLessThan(3);
});

/** Films the crypt's flames from an eye that mostly stands still, and returns the true pixels. */
function flames(box, film) {
  box.write('poses.csv', `x,y,angle\n${'7.5,10.7,117\n'.repeat(18)}7.5,10.7,120\n7.5,10.7,120\n`);
  const command = ['animate', CRYPT, ...'--poses poses.csv --size 160x100 --fps 20 -o'.split(' ')];
  expect(box.run([...command, film]).status).toBe(0);
  box.run([...command, 'frames']);
  return Buffer.concat(box.list('frames').map((name) => box.picture(`frames/${name}`).data));
}

test('in a GIF, nothing that stands still flickers', () => {
  const box = sandbox();
  const expected = flames(box, 'out.gif');
  const actual = decode(box.path('out.gif'));
  expect(meanError(actual, expected)).toBeLessThan(3);
  const [row, frame] = [160 * 4, 160 * 100 * 4];
  const stays = (pixels, at) => pixels.readInt32LE(at) === pixels.readInt32LE(at - frame);
  const counts = { still: 0, moving: 0, flickering: 0 };
  for (let at = frame + row; at < 18 * frame; at += 4) {
    if (![at, at - 4, at - row].every((place) => stays(expected, place))) counts.moving++;
    else counts[stays(actual, at) ? 'still' : 'flickering']++;
  }
  expect(counts.flickering).toBe(0);
  expect(Math.min(counts.still, counts.moving)).toBeGreaterThan(100);
});

test('ImageMagick puts a GIF together as ffmpeg does', () => {
  const box = sandbox();
  flames(box, 'out.gif');
  const pixels = execFileSync('convert', [box.path('out.gif'), '-coalesce', '-depth', '8', 'rgba:-'], {
    maxBuffer: 1 << 28,
  });
  expect(pixels.equals(decode(box.path('out.gif')))).toBe(true);
});

test.each(['gif', 'apng'])('Chromium loops a .%s, with the pixels that ffmpeg finds', async (extension) => {
  const box = sandbox({ 'page.html': '' });
  flames(box, `out.${extension}`);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // A blank page is no secure context, so it has no ImageDecoder.
  await page.goto(pathToFileURL(box.path('page.html')).href);
  const film = [`image/${extension.replace('apng', 'png')}`, box.read(`out.${extension}`).toString('base64')];
  const { loops, durations, digest } = await page.evaluate(async ([type, base64]) => {
    const decoder = new ImageDecoder({
      type,
      data: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
    });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const canvas = new OffscreenCanvas(160, 100 * frameCount).getContext('2d');
    const durations = [];
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
      const { image } = await decoder.decode({ frameIndex });
      canvas.drawImage(image, 0, 100 * frameIndex);
      durations.push(image.duration);
    }
    const digest = await crypto.subtle.digest('SHA-1', canvas.getImageData(0, 0, 160, 100 * frameCount).data);
    return { loops: repetitionCount, durations, digest: [...new Uint8Array(digest)] };
  }, film);
  expect([loops, durations]).toEqual([Number.POSITIVE_INFINITY, Array(20).fill(50_000)]);
  expect(Buffer.from(digest).toString('hex')).toBe(hash('sha1', decode(box.path(`out.${extension}`))));
});

test.each(['gif', 'apng'])('Chromium plays a .%s as often as --loop says', async (extension) => {
  const box = sandbox({ 'room.json': ROOM, 'page.html': '' });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(box.path('page.html')).href);
  for (const plays of [1, 2, 300]) {
    const name = `${plays}.${extension}`;
    box.run(`turntable room.json -o ${name} --frames 3 --size 8x4 --loop ${plays}`);
    const repeats = await page.evaluate(
      async ([type, bytes]) => {
        const decoder = new ImageDecoder({ type, data: Uint8Array.from(bytes) });
        await Promise.all([decoder.tracks.ready, decoder.completed]);
        return decoder.tracks.selectedTrack.repetitionCount;
      },
      [`image/${extension.replace('apng', 'png')}`, [...box.read(name)]],
    );
    expect(repeats).toBe(plays - 1);
  }
});

test('an APNG of a few changes is exact', () => {
  const box = sandbox();
  const expected = flames(box, 'out.apng');
  expect(decode(box.path('out.apng')).equals(expected)).toBe(true);
});

test.each([
  ['--frames 21 --fps 29.97 --size 33x21 --scale 3', 21, 21 / 29.97],
  ['--frames 30 --fps 60 --range 5-16', 12, 0.2],
  ['--frames 2 --fps 0.5 --size 1x1', 2, 4],
  ['--frames 2 --fps 24 --size 1600x1200 --filter smooth', 2, 2 / 24],
])('an APNG with %s is exact, on time and well formed', (flags, frames, seconds) => {
  const box = sandbox();
  const expected = turn(box, CRYPT, 'out.apng', flags);
  expect(decode(box.path('out.apng')).equals(expected)).toBe(true);
  expect(probe(box.path('out.apng'))).toMatchObject({ frames, seconds: expect.closeTo(seconds, 3) });
  expect(execFileSync('pngcheck', [box.path('out.apng')]).toString()).toMatch(/^OK/);
});

test.each(['mp4', 'webm'])(
  'a higher --quality makes a .%s truer and larger, and 70 is the default',
  (extension) => {
    const box = sandbox();
    const command = 'turntable room.json --frames 10 --size 128x80 -o';
    const expected = box.run(`${command} - --raw`).stdout;
    const films = [1, 70, 100].map((quality) => {
      const name = `${quality}.${extension}`;
      box.run(`${command} ${name} --quality ${quality}`);
      return { bytes: box.read(name).length, error: meanError(decode(box.path(name)), expected) };
    });
    for (const index of [1, 2]) {
      expect(films[index].bytes).toBeGreaterThan(films[index - 1].bytes);
      expect(films[index].error).toBeLessThan(films[index - 1].error);
    }
    expect(probe(box.path(`100.${extension}`)).profile).toMatch(/^(High|Profile 0)$/);
    box.run(`${command} usual.${extension}`);
    expect(box.read(`usual.${extension}`).equals(box.read(`70.${extension}`))).toBe(true);
  },
);

const TAGS = {
  pix_fmt: 'yuv420p',
  color_range: 'tv',
  color_space: 'bt709',
  color_primaries: 'bt709',
  color_transfer: 'bt709',
};

test.each([
  ['mp4', 'h264'],
  ['webm', 'vp9'],
])('a .%s is %s in BT.709, whatever its name', (extension, codec_name) => {
  const box = sandbox({ 'room.json': PLAIN });
  const name = `./-a: 50% 'b'.${extension}`;
  const expected = turn(box, 'room.json', name, '--frames 45 --fps 29.97 --size 320x200');
  expect(probe(box.path(name))).toMatchObject({
    ...TAGS,
    codec_name,
    frames: 45,
    stated: expect.closeTo(45 / 29.97, 2),
  });
  expect(meanError(decode(box.path(name)), expected)).toBeLessThan(2.5);
});

test("a folder's name is no protocol, and an MP4 has its index first", () => {
  const box = sandbox();
  expect(box.run('turntable room.json -o pipe:1/out.mp4 --frames 5').status).toBe(0);
  expect(box.read('pipe:1/out.mp4').toString('latin1')).toMatch(/ftyp.*moov.*mdat/s);
});

test.each([
  ['mp4', '65x41', 66, 42],
  ['webm', '65x41', 65, 41],
  ['mp4', '64x41', 64, 42],
  ['mp4', '1x1', 2, 2],
  ['webm', '1x1', 1, 1],
])('a .%s of %s is %ix%i, with no pixel moved', (extension, size, width, height) => {
  const wall = { pattern: 'checker', colors: ['#000000', '#ffffff'] };
  const box = sandbox({
    'room.json': { ...ROOM, tiles: { '#': { wall }, '.': {} }, floor: wall, ceiling: wall },
  });
  turn(box, 'room.json', `out.${extension}`, `--frames 1 --size ${size}`);
  expect(probe(box.path(`out.${extension}`))).toMatchObject({ ...TAGS, width, height, frames: 1 });
  const still = box.picture('frames/frame_0000.png');
  const expected = Buffer.alloc(width * height * 4).map((_, at) => {
    const x = Math.min((at >> 2) % width, still.width - 1);
    const y = Math.min(Math.floor((at >> 2) / width), still.height - 1);
    return still.data[4 * (y * still.width + x) + (at & 3)];
  });
  expect(meanError(decode(box.path(`out.${extension}`)), expected)).toBeLessThan(4);
});

test.each(['mp4', 'webm', 'gif', 'apng'])(
  "the summary of an odd-sized .%s gives the file's size",
  (extension) => {
    const box = sandbox();
    const { stderr } = box.run(`turntable room.json -o out.${extension} --frames 2 --size 21x13 --scale 3`);
    const { width, height } = probe(box.path(`out.${extension}`));
    expect(stderr).toContain(`(${width}×${height}, `);
  },
);

test.each(['mp4', 'webm'])(
  'Chromium plays a .%s of an odd size to its end, in the right colours',
  async (extension) => {
    const box = sandbox({ 'room.json': PLAIN });
    box.run(`turntable room.json -o out.${extension} --frames 6 --size 321x201`);
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const source = `data:video/${extension};base64,${box.read(`out.${extension}`).toString('base64')}`;
    const floor = await page.evaluate(async (src) => {
      const video = Object.assign(document.createElement('video'), { src, muted: true });
      await video.play();
      await new Promise((onended) => Object.assign(video, { onended }));
      const canvas = new OffscreenCanvas(321, 201).getContext('2d');
      canvas.drawImage(video, 0, 0);
      return [...canvas.getImageData(160, 198, 1, 1).data];
    }, source);
    expect(meanError(floor, [0x20, 0xd0, 0x30, 255])).toBeLessThan(4);
  },
);

test.each(['mp4', 'webm'])(
  '--resume keeps a .%s until its quality changes, and spares one that has changed until it is deleted',
  (type) => {
    const box = sandbox();
    const told = (flags) =>
      box.run(`turntable room.json --frames 2 -o {scene}.${type} ${flags}`).stderr.split(' ')[0];
    expect(['--jobs 1', '--resume', '--resume --quality 20'].map(told)).toEqual(['wrote', 'kept', 'wrote']);
    const file = `room.${type}`;
    const whole = box.read(file);
    box.write(file, whole.subarray(0, -1));
    expect(told('--resume --quality 20')).toBe(`${file}:`);
    expect(box.read(file)).toEqual(whole.subarray(0, -1));
    rmSync(box.path(file));
    expect(told('--resume --quality 20')).toBe('wrote');
  },
);
