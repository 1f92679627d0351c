// Finding the camera and naming the bug, on 640×480 screenshots from a textbook caster.

import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createScene, encodePng } from 'gridcast';
import { BUGS, isFound, makeCase } from '../test/tools/fit/cases.ts';
import { inScratchFolder, LAUNCHER, median, type Row } from './measure.ts';

const CASES = Number(process.env.GRIDCAST_FIT_CASES ?? 50);
const KINDS = Object.keys(BUGS);

type Case = Awaited<ReturnType<typeof makeCase>>;

/** Writes a case's level, textures and screenshot, and returns a way to run `diff` on them. */
function writeCase(folder: string, { data, screenshot }: Case) {
  let textures = 0;
  const level = JSON.stringify(data, (_, value) => {
    if (!value?.data) return value;
    writeFileSync(join(folder, `${++textures}.png`), encodePng(value));
    return `${textures}.png`;
  });
  writeFileSync(join(folder, 'level.json'), level);
  writeFileSync(join(folder, 'screenshot.png'), encodePng(screenshot));
  const run = (...args: string[]) => {
    const start = performance.now();
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCHER, ...args], {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    if (status !== 0 && status !== 1) throw new Error(`gridcast ${args.join(' ')}: ${stderr}`);
    return { stdout, time: performance.now() - start };
  };
  return (...flags: string[]) => {
    const { stdout, time } = run('diff', 'level.json', 'screenshot.png', '--json', ...flags);
    const { fit, faults = [] } = JSON.parse(stdout).outcomes[0];
    return { fit, kinds: faults.map(({ kind }: { kind: string }) => kind).join(), time };
  };
}

const poseFlag = ({ x, y, angle }: Case['pose']): string => `--pose=${x},${y},${angle}`;

function countRow(what: string, count: number, detail: string, target: Partial<Row>): Row {
  return { what: `${what}, of ${CASES}`, value: count, detail, ...target };
}

async function measure(folder: string): Promise<Row[]> {
  const searches = [
    { what: 'pose found from a guess', most: 30, share: 0.98, found: 0, ratios: [] as number[] },
    { what: 'pose found with no guess', most: 200, share: 0.9, found: 0, ratios: [] as number[] },
  ];
  let [named, accused] = [0, 0];
  for (let seed = 1; seed <= CASES; seed++) {
    const correct = await makeCase(seed);
    const scene = await createScene(correct.data);
    const diff = writeCase(folder, correct);
    const plain = diff(poseFlag(correct.pose));
    const fits = [diff('--fit', poseFlag(correct.guess)), diff('--fit')];
    for (const [index, { fit, time }] of fits.entries()) {
      const search = searches[index];
      search.ratios.push(time / plain.time);
      if (time <= search.most * plain.time && (await isFound(scene, correct, fit))) search.found++;
    }
    if ([plain, ...fits].some(({ kinds }) => kinds !== '')) accused++;

    const bug = KINDS[seed % KINDS.length];
    const faulty = await makeCase(1000 + seed, { bug });
    if (writeCase(folder, faulty)('--fit', poseFlag(faulty.guess)).kinds === bug) named++;
  }
  return [
    ...searches.flatMap(({ what, most, share, found, ratios }) => [
      countRow(
        `${what}, within the time of ${most} plain diffs`,
        found,
        'to 0.02 tile and 0.2°, or the same picture',
        {
          atLeast: Math.floor(share * CASES),
        },
      ),
      {
        what: 'the slowest of them ÷ a plain diff',
        value: Math.max(...ratios),
        detail: `median ${median(ratios).toFixed(1)}`,
        atMost: most,
      },
    ]),
    countRow('the planted bug is the one named', named, 'with --fit, from a guess', {
      atLeast: Math.floor(0.9 * CASES),
    }),
    countRow('a correct caster is accused', accused, 'in any of its three diffs', { atMost: 0 }),
  ];
}

export async function* fit(): AsyncGenerator<Row> {
  yield* await inScratchFolder(measure);
}
