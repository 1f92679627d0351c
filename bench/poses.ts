import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchFolder, type Row, race, ratio, timeInto } from './measure.ts';

const MILLION = '1000000';
const MIDDLE = ['--range', '500000-500000'];
const PATH = { smooth: true, keys: [{ time: 0 }, { time: 60, x: 1.7, angle: 180 }] };

/** One frame from the middle of a million, against a still, in a small maze and in the largest. */
export async function* poses(): AsyncGenerator<Row> {
  for (const [side, rounds] of [
    [32, 7],
    [4096, 3],
  ]) {
    const corner = side - 2.5;
    const sources = {
      path: ['--frames', MILLION],
      walk: ['--walk-to', `${corner},${corner}`, '--frames', MILLION],
      'random poses': ['--random', MILLION],
    };
    const [still, ...times] = await inScratchFolder((home) => {
      const scene = join(home, 'maze.json');
      writeFileSync(scene, JSON.stringify({ map: { maze: { width: side, height: side } }, path: PATH }));
      const commands = [
        ['render', scene],
        ...Object.values(sources).map((flags) => ['animate', scene, ...flags, ...MIDDLE]),
      ];
      return race(rounds, ...commands.map((words) => () => timeInto((folder) => [...words, '-o', folder])));
    });
    for (const [index, name] of Object.keys(sources).entries()) {
      yield ratio(`middle frame of a million ÷ a still: ${name}, ${side}² maze`, times[index], still, 'ms', {
        atMost: 2,
      });
    }
  }
}
