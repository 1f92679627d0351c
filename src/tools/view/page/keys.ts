// The list of keyframes, and its buttons.

import { rounded } from '../../../base/words.ts';
import { resolveState } from '../../../scene/view/view.ts';
import { followPath } from '../../../sequence/poses/path.ts';
import { pathFaults } from '../../../sequence/poses/path-check.ts';
import { panelWarnings } from '../../../sequence/poses/path-panels.ts';
import { element, lastingRows, make } from './dom.ts';
import { onKey, onUndoKey } from './input.ts';
import { addKeyframe, removeKey, retimeKey, toggleCut } from './keyframes.ts';
import { fittedCamera } from './playback.ts';
import type { Viewer } from './viewer.ts';

/** What `gridcast check` would say of the recorded path. Without one, it tells of the panels in the scene's own. */
function warningOf({ scene, draft }: Viewer): string {
  const shown = draft ? { ...scene, path: draft } : scene;
  const [fault] = draft
    ? pathFaults(shown, followPath(shown, resolveState(scene), { fps: 1, frames: 1 }))
    : [];
  if (fault)
    return `The path is blocked ${fault.cause.split(':')[0]}. Add a keyframe to go around it, or cut. Remove any keyframe that is inside it.`;
  const [crossed] = panelWarnings(shown);
  return crossed ? `${draft ? 'As recorded' : 'In the scene'}, ${crossed.cause}; ${crossed.remedy}.` : '';
}

/** For a button that goes away when it is pressed. If it had the focus, it hands that on. */
function vanishing(act: () => void): (event: Event) => void {
  return ({ target }) => {
    act();
    if (target === document.activeElement) element('#drop').focus();
  };
}

function rowOf(viewer: Viewer, id: number): { item: HTMLElement; show(): void } {
  const indexNow = (): number => viewer.keys.findIndex((key) => key.id === id);
  function visit(): void {
    const { time, fov, x, y, z, angle, pitch } = viewer.keys[indexNow()];
    const camera = fittedCamera(viewer.state.camera, { fov });
    viewer.visit({ state: { camera, pose: { x, y, z, angle, pitch }, time } });
  }
  const [number, place] = [make('b'), make('span')];
  const input = make('input', { type: 'number', step: 'any' });
  input.onchange = () => {
    retimeKey(viewer, indexNow(), input.valueAsNumber);
    input.value = String(viewer.keys[indexNow()].time);
  };
  const cut = make('button', { onclick: () => toggleCut(viewer, indexNow()) }, 'Cut');
  const remove = make('button', { onclick: vanishing(() => removeKey(viewer, indexNow())) }, '×');
  function show(): void {
    const index = indexNow();
    const key = viewer.keys[index];
    number.textContent = String(index);
    place.textContent = ` ${rounded(key.x, 1)}, ${rounded(key.y, 1)}, ${rounded(key.angle, 0)}°`;
    Object.assign(input, { value: key.time, ariaLabel: `Time of keyframe ${index}` });
    Object.assign(cut, {
      disabled: index === 0,
      ariaLabel: `Cut to keyframe ${index}`,
      ariaPressed: !!key.cut,
    });
    remove.ariaLabel = `Remove keyframe ${index}`;
  }
  const parts = [
    make('button', { onclick: visit }, number, place),
    make('label', {}, input, ' s'),
    cut,
    remove,
  ];
  return { item: make('li', {}, ...parts), show };
}

export function addKeys(viewer: Viewer): void {
  const showRows = lastingRows(element('#keys'), (id: number) => rowOf(viewer, id));
  viewer.watch(['keys', 'earlierKeys', 'isSmooth'], () => {
    for (const row of showRows(viewer.keys.map(({ id }) => id))) row.show();
    element('#path-tools').hidden = !viewer.draft;
    element('#keys-hint').hidden = viewer.keys.length !== 1;
    element<HTMLButtonElement>('#undo').disabled = viewer.earlierKeys.length === 0;
    element('#smooth').ariaPressed = String(viewer.isSmooth);
  });
  viewer.watch(['scene', 'draft'], () => element('#path-warning').replaceChildren(warningOf(viewer)));
  element('#drop').onclick = () => addKeyframe(viewer);
  onKey('KeyK', () => addKeyframe(viewer));
  element('#undo').onclick = () => viewer.undo();
  onUndoKey(() => viewer.undo());
  element('#smooth').onclick = () => viewer.setKeys(viewer.keys, !viewer.isSmooth);
  element('#clear-keys').onclick = vanishing(() => viewer.setKeys([]));
  element('#play-keys').onclick = () => {
    viewer.update({ followed: 'keys', isPlaying: true });
    viewer.showTime(viewer.keys[0].time);
    element('#picture').scrollIntoView({ block: 'nearest' });
  };
}
