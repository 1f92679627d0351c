import { GridcastError } from '../../base/errors.ts';
import { LIMITS, MIB } from '../../base/limits.ts';
import { decodeText, readRegularFile } from '../../io/read.ts';
import { tileAt } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { findFence } from '../../scene/text/syntax.ts';
import type { PoseList } from '../poses/list.ts';
import { readCsv } from './csv.ts';
import { readJsonLines, readJsonList } from './json.ts';
import { isTransforms, type Recording, readTransforms } from './replay.ts';
import { PoseTable } from './table.ts';

const STDIN = 'standard input';

interface PoseFile {
  readonly table: PoseTable;
  readonly recording?: Recording;
}

/** Reads CSV, a JSON list, JSON Lines or transforms. It takes no scene, since a transforms file says how to load the scene. */
export async function readPoseFile(path: string): Promise<PoseFile> {
  const file = path === '-' ? STDIN : path;
  const bytes = path === '-' ? await readStdin() : readRegularFile(file, LIMITS.poseFileBytes);
  return readPoses(file, decodeText(bytes, { file, remedy: 'Save it as "CSV UTF-8", or as JSON in UTF-8.' }));
}

async function readStdin(): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of process.stdin) {
    pieces.push(piece);
    length += piece.length;
    if (length <= LIMITS.poseFileBytes) continue;
    const cause = `the poses are more than ${LIMITS.poseFileBytes / MIB} MiB`;
    throw new GridcastError({ file: STDIN, code: 'over-limit', cause, remedy: 'Split them.' });
  }
  return Buffer.concat(pieces);
}

/** A table for each line of stdin that holds a pose, as soon as it comes: JSON Lines, or CSV after its header. */
export async function* readPoseLines(lines: AsyncIterable<string>): AsyncGenerator<PoseTable> {
  let header: string | undefined;
  let line = 0;
  for await (const typed of lines) {
    line++;
    // This also removes a byte-order mark.
    const text = typed.trim();
    if (text === '') continue;
    const table = new PoseTable(STDIN, () => ({ file: STDIN, where: `line ${line}` }));
    if (header !== undefined) await readCsv(`${header}\n${typed}`, table);
    else if (text === '{' || text.startsWith('['))
      throw table.fault(
        'bad-pose',
        line,
        'this is not a whole pose on one line',
        'Send one object on each line, or give this as a file.',
      );
    else if (text.startsWith('{')) readJsonLines(text, table);
    else {
      header = typed.replace('\ufeff', '');
      await readCsv(header, table);
    }
    table.lines.fill(line);
    yield table;
  }
}

async function readPoses(file: string, text: string): Promise<PoseFile> {
  const table = new PoseTable(file);
  // Only the start is checked for a Markdown fence, since a later one may be inside a quoted value.
  const fence = findFence(text.slice(0, 3), 'a pose');
  if (fence) throw table.fault(fence.code, 1, fence.cause, fence.remedy);
  const first = /^[ \t]*(?!\/\/)(\S)/m.exec(text)?.[1];
  let recording: Recording | undefined;
  if (first === '[') readJsonList(text, table);
  else if (first === '{' && isTransforms(text)) recording = readTransforms(text, table);
  else if (first === '{') readJsonLines(text, table);
  else if (first) await readCsv(text, table);

  if (table.lines.length === 0) {
    throw new GridcastError({
      file,
      code: 'empty-file',
      cause: 'the file holds no poses',
      remedy: 'Give at least one, with its x and y.',
    });
  }
  return { table, recording };
}

export function listPoses(scene: Scene, start: FrameState, table: PoseTable, fps: number): PoseList {
  const columns = Object.fromEntries(
    Object.entries(table.columns).map(([field, values]) => [field, Float64Array.from(values)]),
  );
  const { grid, tiles, wallHeight, player } = scene;
  return {
    kind: 'list',
    start,
    count: table.lines.length,
    fps,
    file: table.file,
    columns,
    doors: placeDoors(scene, table),
    cuts: table.cuts,
    lines: new Uint32Array(table.lines),
    layout: { grid, tiles, wallHeight },
    z: player.z,
  };
}

function placeDoors(scene: Scene, table: PoseTable): PoseList['doors'] {
  const { poses, cells, openings } = table.doors;
  const indices = cells.map((cell, at) => {
    const [column, row] = cell.split(',').map(Number);
    if (tileAt(scene, column, row).panel) return row * scene.grid.width + column;
    throw table.fault(
      'no-door',
      table.lines[poses[at]],
      `there is no door at ${cell}`,
      'Name a cell that has a panel, by its column and its row, counted from 0.',
    );
  });
  return {
    poses: Float64Array.from(poses),
    cells: Float64Array.from(indices),
    openings: Float64Array.from(openings),
  };
}
