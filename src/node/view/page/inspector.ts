// What `probe` says of a pixel, and the lines of the scene that made it.

import { explain } from '../../../core/inspect/explain.ts';
import { probePixel } from '../../../core/inspect/probe.ts';
import { clamp } from '../../../core/math/clamp.ts';
import { describeSurface, type Surface } from '../../../core/render/surface.ts';
import { tileAt } from '../../../core/scene/layout.ts';
import { pathName } from '../../../core/scene/report.ts';
import { printable, rounded } from '../../../core/words.ts';
import type { Contents, Mark } from '../contents.ts';
import { element, make, markedLine, onKey } from './dom.ts';
import type { Steering } from './steering.ts';
import type { Viewer } from './viewer.ts';

interface Source {
  readonly name: string;
  readonly mark?: Mark;
  /** Whether the mark's line is right, but not its column. */
  readonly isRough?: boolean;
  /** Whether the mark is on one character of a map, and not on a word. */
  readonly isCell?: boolean;
}

/** From the most particular to the most general. */
function sourcesOf({ scene, lines }: Contents, { kind, cell, sprite, listed, texture }: Surface): Source[] {
  const { width } = scene.grid;
  const entry = (name: string): Source => ({ name, mark: lines.entries.get(name) });
  const ifWritten = (...path: string[]): Source[] => [entry(pathName(path))].filter(({ mark }) => mark);
  function ofCell(i: number, j: number): Source[] {
    const { symbol, title } = tileAt(scene, i, j);
    const at = 2 * (lines.isByRow ? j : j * width + i);
    const name = `map row ${j}, column ${i}`;
    if (title !== undefined) return [{ ...entry(pathName(['tiles', symbol])), name: `${name}: ${title}` }];
    const mark: Mark | undefined = lines.cells[at + 1] ? [lines.cells[at], lines.cells[at + 1]] : undefined;
    return [{ name, mark, isRough: lines.isByRow, isCell: true }, ...ifWritten('tiles', symbol)];
  }

  const sources: Source[] = [];
  if (listed !== undefined) sources.push(entry(`sprites[${listed}]`));
  else if (sprite !== undefined) {
    const [entries, home] = lines.sprites.subarray(2 * sprite);
    sources.push(...lines.spriteEntries[entries].map(entry).filter(({ mark }) => mark));
    if (home >= 0) sources.push(ofCell(home % width, Math.floor(home / width))[0]);
  } else if (cell) {
    sources.push(...ofCell(...cell));
    const { symbol } = tileAt(scene, ...cell);
    if (lines.inherited.includes(`${kind} ${symbol}`)) sources.push(...ifWritten(kind));
  } else sources.push(...ifWritten(kind));
  return texture === undefined ? sources : [...sources, ...ifWritten('textures', texture)];
}

function rowOf({ lines }: Contents, { name, mark, isRough, isCell }: Source): HTMLElement {
  const heading = make('span', {}, name);
  if (!mark) return make('li', {}, heading);
  const [{ file, line, skipped, text }, column] = [lines.excerpts[mark[0]], mark[1]];
  const place = make('small', {}, [file, line, isRough ? [] : column].flat().join(':'));
  return make(
    'li',
    {},
    heading,
    place,
    text && markedLine(text, isRough ? undefined : column - 1 - skipped, !isCell),
  );
}

export function addInspector(viewer: Viewer, steering: Steering): void {
  const marker = element('#marker');
  /** The inspected point, as fractions of the frame's width and height. */
  let asked: readonly [across: number, down: number] | undefined;

  function inspect(across: number, down: number): void {
    viewer.settle();
    const { scene, state, contents } = viewer;
    const { width, height } = state.camera;
    const within = (share: number, side: number): number => clamp(Math.floor(share * side), 0, side - 1);
    const [x, y] = [within(across, width), within(down, height)];
    const probe = probePixel(scene, state, x, y);
    const { surface, distance } = probe.ray.hit;
    asked = [across, down];
    marker.hidden = false;
    Object.assign(marker.style, {
      left: `${(100 * (x + 0.5)) / width}%`,
      top: `${(100 * (y + 0.5)) / height}%`,
    });
    element('#probe-hint').hidden = true;
    element('#probe').hidden = false;
    element('#swatch').style.background = `rgb(${probe.color.join()})`;
    element('#surface').textContent = printable(describeSurface(surface));
    element('#pixel').textContent =
      `(${x}, ${y})${distance === undefined ? '' : `, ${rounded(distance, 2)} tiles away`}`;
    element('#sources').replaceChildren(
      ...sourcesOf(contents, surface).map((source) => rowOf(contents, source)),
    );
    element('#explanation').textContent = explain(probe).split('\n').map(printable).join('\n');
  }

  function ask(across: number, down: number): void {
    inspect(across, down);
    // On a phone the inspector is far down the page, and scrolling to it would hide the frame.
    const isBelow = element('aside').offsetTop > element('#timeline').offsetTop;
    if (isBelow) viewer.notify(element('#surface').textContent ?? '');
    else element('#sources').scrollIntoView({ block: 'nearest' });
  }
  steering.onClick = ask;
  onKey('KeyI', () => ask(0.5, 0.5));
  // After a save, the same pixel is inspected again. After a move, the result stays but its marker is hidden.
  let isSaved = false;
  viewer.on('level', () => {
    isSaved = true;
  });
  viewer.on('view', () => {
    if (isSaved && asked) inspect(...asked);
    else [asked, marker.hidden] = [undefined, true];
    isSaved = false;
  });
}
