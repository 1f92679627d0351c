import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gridcast, inScratchFolder, type Row, timed } from './measure.ts';

/** The whole command, on mazes of which one golden shows next to nothing. */
export async function* coverage(): AsyncGenerator<Row> {
  for (const side of [31, 101]) {
    const milliseconds = await inScratchFolder((home) => {
      const scene = join(home, 'maze.json');
      const maze = { map: { maze: { width: side, height: side } }, floor: 'cobbles', ceiling: 'planks' };
      writeFileSync(scene, JSON.stringify(maze));
      return timed(() =>
        gridcast(['test', scene, '--snapshots', join(home, 'goldens'), '--update', '--coverage']),
      );
    });
    yield { what: `test --coverage, ${side}² maze`, value: milliseconds / 1000, detail: 'seconds' };
  }
}
