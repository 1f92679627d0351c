// The page's entry point. It puts the parts together once the level has come, and shows what goes wrong.

import { type Fault, GridcastError } from '../../../base/errors.ts';
import { counted, printable } from '../../../base/words.ts';
import type { Contents } from '../contents.ts';
import { followAddress } from './address.ts';
import { addCameraControls, addShots } from './camera.ts';
import { addCopying } from './copying.ts';
import { element, make, markedLine } from './dom.ts';
import { keepKeysFromClickedControls, onKey } from './input.ts';
import { addInspector } from './inspector.ts';
import { addKeys } from './keys.ts';
import { addMap } from './map.ts';
import { addPicture } from './picture.ts';
import { receive } from './receive.ts';
import { Steering } from './steering.ts';
import { addTimeline } from './timeline.ts';
import { Viewer } from './viewer.ts';

const LINKS = {
  live: ['same', 'Live reload'],
  lost: ['warning', 'gridcast view has stopped'],
  refused: ['warning', 'gridcast view has a new address'],
  file: ['edited', 'Exported level'],
};

function start(contents: Contents): Viewer {
  const viewer = new Viewer(contents, showError);
  addPicture(viewer);
  new Steering(viewer).listen();
  keepKeysFromClickedControls();
  addTimeline(viewer);
  addCameraControls(viewer);
  addShots(viewer);
  addMap(viewer);
  addInspector(viewer);
  addKeys(viewer);
  addCopying(viewer);
  addHeader(viewer);
  addHelp(viewer);
  viewer.watch(['notice'], () => element('#notice').replaceChildren(printable(viewer.notice)));
  followAddress(viewer);
  return viewer;
}

function addHeader(viewer: Viewer): void {
  viewer.watch(['contents'], () => {
    const { name, scene } = viewer.contents;
    document.title = `${printable(name)} · gridcast view`;
    element('#name').textContent = printable(name);
    element('#warnings').replaceChildren(
      ...(scene.warnings ?? []).map((warning) => make('li', {}, make('b', {}, 'Warning: '), warning)),
    );
  });
}

function addHelp(viewer: Viewer): void {
  const help = element('#help');
  function toggle(): void {
    viewer.update({ isHelpShown: !viewer.isHelpShown });
    requestAnimationFrame(() => help.scrollIntoView({ block: 'nearest' }));
  }
  const hide = (): void => viewer.update({ isHelpShown: false });
  element('#show-help').onclick = toggle;
  onKey('KeyH', toggle);
  onKey('Escape', hide);
  element('#stage').addEventListener('pointerdown', hide);
  viewer.watch(['isHelpShown'], () => {
    help.hidden = !viewer.isHelpShown;
    element('#show-help').ariaExpanded = String(viewer.isHelpShown);
  });
}

function showFaults(faults: readonly Fault[]): void {
  element('#faults').hidden = faults.length === 0;
  element('#faults h2').textContent = counted(faults.length, 'error');
  element('#faults ol').replaceChildren(
    ...faults.map(({ file, place, cause, remedy }) => {
      const where = [file, place?.line, place?.column].filter((part) => part !== undefined).join(':');
      const line = place?.text ? markedLine(place.text, place.column - 1, place.text.includes(':')) : '';
      const remedies = remedy.split('\n').map((text) => make('p', {}, text));
      return make('li', {}, make('small', {}, where), make('b', {}, cause), line, ...remedies);
    }),
  );
}

function faultsOf(error: unknown): readonly Fault[] {
  if (error instanceof GridcastError) return error.faults;
  return [
    {
      code: 'internal-error',
      cause: `the page failed: ${error}`,
      remedy: 'Reload it. It needs a browser with WebAssembly SIMD.',
    },
  ];
}

function showError(error: unknown): void {
  drawingFaults = faultsOf(error);
  showFaults(drawingFaults);
}

let viewer: Viewer | undefined;
/** Errors from a level that loaded but cannot be rendered. They stay until another level arrives. */
let drawingFaults: readonly Fault[] = [];
receive({
  take(contents, faults) {
    if (contents) drawingFaults = [];
    showFaults(faults.length > 0 ? faults : drawingFaults);
    try {
      if (contents && viewer) viewer.replaceLevel(contents);
      else if (contents) viewer = start(contents);
    } catch (error) {
      showError(error);
    }
  },
  setLink(link) {
    const [className, textContent] = LINKS[link];
    Object.assign(element('#link'), { className, textContent });
  },
}).catch(showError);
