// Walking or flying, the field of view, the lens and the filter, and the list of shots.

import { rounded } from '../../../base/words.ts';
import type { Camera, Filter, Lens } from '../../../render/model/scene.ts';
import { proposeState } from '../../../scene/view/view.ts';
import { choices, element, lastingRows, make } from './dom.ts';
import { onKey } from './input.ts';
import { fittedCamera, setsFov, widestFov } from './playback.ts';
import type { Viewer } from './viewer.ts';

export function addCameraControls(viewer: Viewer): void {
  const slider = element<HTMLInputElement>('#fov');
  const withChange = (change: Partial<Camera>) => ({
    ...viewer.state,
    camera: fittedCamera(viewer.state.camera, change),
  });
  function set(change: Partial<Camera>): void {
    viewer.settle();
    viewer.rest(withChange(change));
  }
  slider.oninput = () => {
    if (setsFov(viewer.path)) viewer.follow('nothing');
    viewer.move(withChange({ fov: slider.valueAsNumber }));
  };
  onKey('KeyF', () => viewer.chooseFlying(!viewer.isFlying));
  const showMode = choices('#modes', (mode) => viewer.chooseFlying(mode === 'fly'));
  const showLens = choices('#lenses', (name) => set({ lens: name as Lens }));
  const showFilter = choices('#filters', (name) => set({ filter: name as Filter }));
  viewer.watch(['state', 'isFlying'], () => {
    const { fov, lens, filter = 'nearest' } = viewer.state.camera;
    Object.assign(slider, { max: widestFov(lens), value: fov });
    element('#degrees').textContent = `${rounded(fov, 0)}°`;
    element('#lift').hidden = !viewer.isFlying;
    showMode(viewer.isFlying ? 'fly' : 'walk');
    showLens(lens);
    showFilter(filter);
  });
}

export function addShots(viewer: Viewer): void {
  function visit(shot: string | undefined): void {
    try {
      viewer.visit(proposeState(viewer.scene, { shot, camera: viewer.contents.givenCamera }));
    } catch (error) {
      // A flag that the viewer was started with may not suit a shot.
      viewer.notify((error as Error).message);
    }
  }
  const showRows = lastingRows(element('#shots'), (shot: string | undefined) => ({
    item: make('li', {}, make('button', { onclick: () => visit(shot) }, shot ?? make('i', {}, 'player'))),
  }));
  viewer.watch(['scene'], () => showRows([undefined, ...(viewer.scene.shots?.keys() ?? [])]));
}
