// The page's entry point. It puts the parts together once the level has come, and shows what goes wrong.

import { type Fault, GridcastError } from '../../../base/errors.ts';
import { counted, printable } from '../../../base/words.ts';
import type { Contents } from '../contents.ts';
import { followAddress } from './address.ts';
import { addCameraControls, addShots } from './camera.ts';
import { addCopying } from './copying.ts';
import { element, make, markedLine, onKey } from './dom.ts';
import { addInspector } from './inspector.ts';
import { addKeys } from './keys.ts';
import { addMap } from './map.ts';
import { addPicture } from './picture.ts';
import { receive } from './receive.ts';
import { Steering } from './steering.ts';
import { Timeline } from './timeline.ts';
import { Viewer } from './viewer.ts';

/** A notice stays for long enough to read it. */
const [NOTICE_MS, NOTICE_MS_PER_LETTER] = [1500, 50];
const LINKS = {
  live: ['same', 'Live reload'],
  lost: ['warning', 'gridcast view has stopped'],
  refused: ['warning', 'gridcast view has a new address'],
  file: ['edited', 'Exported level'],
};

function start(contents: Contents): Viewer {
  const viewer = new Viewer(contents);
  addPicture(viewer, showError);
  const steering = new Steering(viewer);
  const timeline = new Timeline(viewer, steering);
  addCameraControls(viewer);
  addShots(viewer, timeline);
  addMap(viewer, steering);
  addInspector(viewer, steering);
  addKeys(viewer, timeline);
  addCopying(viewer);
  addHeader(viewer);
  addNotices(viewer);
  addHelp(viewer);
  viewer.emit('level');
  followAddress(viewer);
  return viewer;
}

function addHeader(viewer: Viewer): void {
  viewer.on('level', () => {
    const { name, scene } = viewer.contents;
    document.title = `${printable(name)} · gridcast view`;
    element('#name').textContent = printable(name);
    element('#warnings').replaceChildren(
      ...(scene.warnings ?? []).map((warning) => make('li', {}, make('b', {}, 'Warning: '), warning)),
    );
  });
}

function addNotices(viewer: Viewer): void {
  const box = element('#notice');
  let timer = 0;
  viewer.on('notice', () => {
    clearTimeout(timer);
    box.textContent = viewer.notice;
    timer = window.setTimeout(
      () => box.replaceChildren(),
      NOTICE_MS + NOTICE_MS_PER_LETTER * viewer.notice.length,
    );
  });
}

/** The controls are shown at first, until the user does anything. */
function addHelp(viewer: Viewer): void {
  const help = element('#help');
  const show = (isShown: boolean): void => {
    help.hidden = !isShown;
    element('#show-help').ariaExpanded = String(isShown);
  };
  const toggle = (): void => show(Boolean(help.hidden));
  element('#show-help').onclick = toggle;
  onKey('KeyH', toggle);
  onKey('Escape', () => show(false));
  element('#stage').addEventListener('pointerdown', () => show(false));
  viewer.on('view', () => viewer.isMoving && show(false));
  show(true);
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
  showFaults(faultsOf(error));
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
      drawingFaults = faultsOf(error);
      showFaults(drawingFaults);
    }
  },
  setLink(link) {
    const [className, textContent] = LINKS[link];
    Object.assign(element('#link'), { className, textContent });
  },
}).catch(showError);
