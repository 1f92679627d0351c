// Records keyframes, which make a camera path.

import { LIMITS } from '../../../base/limits.ts';
import { length, shortTurn } from '../../../base/math/trig.ts';
import { rounded } from '../../../base/words.ts';
import type { PathKey } from '../../../render/model/scene.ts';
import { resolveState } from '../../../scene/view/view.ts';
import { followPath } from '../../../sequence/poses/path.ts';
import { pathFaults } from '../../../sequence/poses/path-check.ts';
import { panelWarnings } from '../../../sequence/poses/path-panels.ts';
import { keyFaults } from './address.ts';
import { element, elements, make, onKey } from './dom.ts';
import type { Timeline } from './timeline.ts';
import type { Viewer } from './viewer.ts';

/** Tiles and degrees per second. These time a new keyframe, unless the slider is past the previous one. */
const [PACE, TURN_PACE] = [1.5, 60];

type FullKey = Required<Omit<PathKey, 'turn' | 'fov' | 'cut'>>;

const inOrder = (keys: readonly PathKey[]): PathKey[] => keys.toSorted((a, b) => a.time - b.time);

export function addKeys(viewer: Viewer, timeline: Timeline): void {
  function setKeys(keys: readonly PathKey[]): void {
    viewer.keys = inOrder(keys);
    viewer.emit('keys');
  }

  function editKey(index: number, change: Partial<PathKey>): void {
    const edited = inOrder(viewer.keys.with(index, { ...viewer.keys[index], ...change }));
    const isValid = keyFaults(edited).length === 0;
    if (!isValid) viewer.notify('Each keyframe needs a different time, in seconds, unless it is a cut.');
    setKeys(isValid ? edited : viewer.keys);
  }

  function addKeyframe(): void {
    viewer.settle();
    const { scene, keys, state } = viewer;
    const { pose, camera, time: shown = 0 } = state;
    const last = keys.at(-1) as FullKey | undefined;
    let time = shown;
    if (last && shown < last.time + LIMITS.pathKeyGap) {
      const distance = length(length(pose.x - last.x, pose.y - last.y), pose.z - last.z);
      const seconds = Math.max(0.5, distance / PACE, Math.abs(shortTurn(last.angle, pose.angle)) / TURN_PACE);
      time = Number(rounded(last.time + seconds, 1));
    }
    const hasFov = camera.fov !== scene.camera.fov || keys.some(({ fov }) => fov !== undefined);
    setKeys([...keys, { time, ...pose, ...(hasFov && { fov: camera.fov }) }]);
    // Free the camera, so that moving the slider for the next keyframe does not move it.
    timeline.follow('nothing');
    viewer.notify(`Added keyframe ${keys.length} at ${time} s.`);
  }

  function rowOf(key: PathKey, index: number): HTMLElement {
    const { x, y, z, angle, pitch } = key as FullKey;
    const input = make('input', {
      type: 'number',
      step: 'any',
      value: String(key.time),
      ariaLabel: `Time of keyframe ${index}`,
    });
    input.onchange = () => editKey(index, { time: input.valueAsNumber });
    const toggleCut = (): void => {
      editKey(index, { cut: key.cut ? undefined : true });
      elements('#keys .cut')[index].focus();
    };
    const cut = make('button', { className: 'cut', disabled: index === 0, onclick: toggleCut }, 'Cut');
    Object.assign(cut, { ariaLabel: `Cut to keyframe ${index}`, ariaPressed: String(key.cut === true) });
    const visit = (): void => {
      timeline.pause();
      const pose = { x, y, z, angle, pitch };
      viewer.jump({ state: { camera: viewer.state.camera, pose, time: key.time } });
    };
    const remove = (): void => {
      setKeys(viewer.keys.toSpliced(index, 1));
      element('#drop').focus();
    };
    return make(
      'li',
      {},
      make(
        'button',
        { onclick: visit },
        make('b', {}, String(index)),
        ` ${rounded(x, 1)}, ${rounded(y, 1)}, ${rounded(angle, 0)}°`,
      ),
      make('label', {}, input, ' s'),
      cut,
      make('button', { ariaLabel: `Remove keyframe ${index}`, onclick: remove }, '×'),
    );
  }

  /** What `gridcast check` would say of the recorded path. Without one, it tells of the panels in the scene's own. */
  function warning(): string {
    const { scene, draft } = viewer;
    const shown = draft ? { ...scene, path: draft } : scene;
    const [fault] = draft
      ? pathFaults(shown, followPath(shown, resolveState(scene), { fps: 1, frames: 1 }))
      : [];
    if (fault)
      return `The path is blocked ${fault.cause.split(':')[0]}. Add a keyframe to go around it, or cut.`;
    const [crossed] = panelWarnings(shown);
    return crossed ? `${draft ? 'As recorded' : 'In the scene'}, ${crossed.cause}; ${crossed.remedy}.` : '';
  }

  const smooth = element<HTMLInputElement>('#smooth');
  viewer.on(['keys', 'level'], () => {
    element('#keys').replaceChildren(...viewer.keys.map(rowOf));
    element('#path-warning').textContent = warning();
    element('#path-tools').hidden = !viewer.draft;
    element('#keys-hint').hidden = viewer.draft !== undefined;
    smooth.checked = viewer.isSmooth;
  });
  smooth.onchange = () => {
    viewer.isSmooth = smooth.checked;
    viewer.emit('keys');
  };
  element('#drop').onclick = addKeyframe;
  onKey('KeyK', addKeyframe);
  element('#play-keys').onclick = () => {
    timeline.follow('keys');
    timeline.play(viewer.keys[0].time);
  };
  element('#clear-keys').onclick = () => {
    setKeys([]);
    element('#drop').focus();
  };
}
