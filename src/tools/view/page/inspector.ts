// What `probe` says of a pixel, and the lines of the scene that made it.

import { clamp } from '../../../base/math/clamp.ts';
import { printable, rounded } from '../../../base/words.ts';
import { describeSurface } from '../../../render/surface.ts';
import { explain } from '../../inspect/explain.ts';
import { probePixel } from '../../inspect/probe.ts';
import type { SourceLines } from '../contents.ts';
import { element, make, markedLine, onKey } from './dom.ts';
import { type Source, sourcesOf } from './sources.ts';
import type { Steering } from './steering.ts';
import type { Viewer } from './viewer.ts';

function rowOf(lines: SourceLines, { name, mark, isRough, isCell }: Source): HTMLElement {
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
  element('#lines-hint').hidden = !viewer.contents.lines;
  /** The inspected point, as fractions of the frame's width and height. */
  let asked: readonly [across: number, down: number] | undefined;

  function inspect(across: number, down: number): void {
    viewer.settle();
    const { scene, state } = viewer;
    const { lines } = viewer.contents;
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
      ...(lines ? sourcesOf(scene, lines, probe.ray.hit).map((source) => rowOf(lines, source)) : []),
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
