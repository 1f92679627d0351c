import { GridcastError } from '../../../errors.ts';
import { readRegularFile } from '../../../files/read.ts';
import { decodeText } from '../../../files/text.ts';
import { LIMITS } from '../../../limits.ts';
import type { Scene, View } from '../../../scene/scene.ts';
import { sharedNumbers } from '../shared.ts';
import { readCsv } from './csv.ts';
import { readJsonLines, readJsonList } from './json.ts';
import type { PoseList } from './list.ts';
import { PoseTable } from './table.ts';

/** Reads CSV, a JSON list or JSON Lines, which their first character tells apart. */
export async function readPoseList(scene: Scene, start: View, file: string, fps: number): Promise<PoseList> {
  const remedy = 'Save it as "CSV UTF-8", or as JSON in UTF-8.';
  const text = decodeText(readRegularFile(file, LIMITS.poseFileBytes), { file, remedy });
  const table = new PoseTable(file);
  if (text.startsWith('```'))
    throw table.fault(1, 'this Markdown fence is not a pose', 'Delete the lines of ```.');
  const first = /^[ \t]*(?!\/\/)(\S)/m.exec(text)?.[1];
  if (first === '[') readJsonList(text, table);
  else if (first === '{') readJsonLines(text, table);
  else if (first) await readCsv(text, table);

  const count = table.lines.length;
  if (count === 0) {
    throw new GridcastError({
      file,
      cause: 'the file holds no poses',
      remedy: 'Give at least one, with its x and y.',
    });
  }
  const lines = new Uint32Array(new SharedArrayBuffer(4 * count));
  lines.set(table.lines);
  const columns = Object.fromEntries(
    Object.entries(table.columns).map(([field, values]) => [field, sharedNumbers(values)]),
  );
  const { grid, tiles, wallHeight, player } = scene;
  return {
    kind: 'list',
    start,
    count,
    fps,
    file,
    columns,
    lines,
    layout: { grid, tiles, wallHeight },
    z: player.z,
  };
}
