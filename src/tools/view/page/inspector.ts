// What `probe` says of a pixel, and the lines of the scene that made it.

import { clamp } from '../../../base/math/clamp.ts';
import { printable, rounded } from '../../../base/words.ts';
import { describeSurface } from '../../../render/surface.ts';
import { explain } from '../../inspect/explain.ts';
import { probePixel } from '../../inspect/probe.ts';
import type { SourceLines } from '../contents.ts';
import { element, make, markedLine } from './dom.ts';
import { onKey } from './input.ts';
import { type Source, sourcesOf } from './sources.ts';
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

export function addInspector(viewer: Viewer): void {
  const marker = element('#marker');
  element('#lines-hint').hidden = !viewer.contents.lines;

  function show(across: number, down: number): void {
    const { scene, state } = viewer;
    const { lines, scale } = viewer.contents;
    const { width, height } = state.camera;
    const within = (share: number, side: number): number => clamp(Math.floor(share * side), 0, side - 1);
    // As for `probe`, the coordinates that are shown count in the enlarged image.
    const enlarged = [within(across, width * scale), within(down, height * scale)];
    const [x, y] = enlarged.map((at) => Math.floor(at / scale));
    const probe = probePixel(scene, state, x, y);
    const { surface, distance } = probe.ray.hit;
    Object.assign(marker.style, {
      left: `${(100 * (x + 0.5)) / width}%`,
      top: `${(100 * (y + 0.5)) / height}%`,
    });
    element('#probe-hint').hidden = true;
    element('#probe').hidden = false;
    element('#swatch').style.background = `rgb(${probe.color.join()})`;
    element('#surface').textContent = printable(describeSurface(surface));
    element('#pixel').textContent =
      `(${enlarged.join(', ')})${distance === undefined ? '' : `, ${rounded(distance, 2)} tiles away`}`;
    element('#sources').replaceChildren(
      ...(lines ? sourcesOf(scene, lines, probe.ray.hit).map((source) => rowOf(lines, source)) : []),
    );
    element('#explanation').textContent = explain(probe).split('\n').map(printable).join('\n');
  }

  onKey('KeyI', () => viewer.inspect(0.5, 0.5));
  // After a save, the same pixel is inspected again. After a move, the result stays but its marker is hidden.
  viewer.watch(['inspected', 'scene'], () => {
    marker.hidden = !viewer.inspected;
    if (viewer.inspected) show(...viewer.inspected);
  });
  viewer.watch(['inspected'], () => {
    if (!viewer.inspected) return;
    // On a phone the inspector is far down the page, and scrolling to it would hide the frame.
    if (document.body.offsetHeight > innerHeight + 1) viewer.notify(element('#surface').textContent ?? '');
    else element('#sources').scrollIntoView({ block: 'nearest' });
  });
}
