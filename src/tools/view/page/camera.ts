// The field of view, the lens and the filter, and the list of shots.

import { rounded } from '../../../base/words.ts';
import type { Camera, Filter, Lens } from '../../../render/model/scene.ts';
import { proposeState, withCamera } from '../../../scene/view/view.ts';
import { choices, element, make } from './dom.ts';
import type { Timeline } from './timeline.ts';
import type { Viewer } from './viewer.ts';

const widestFov = (lens: Lens): number => (lens === 'panorama' ? 360 : 179);

export function addCameraControls(viewer: Viewer): void {
  const slider = element<HTMLInputElement>('#fov');
  const withChange = (change: Partial<Camera>) => ({
    ...viewer.state,
    camera: withCamera(viewer.state.camera, change),
  });
  function set(change: Partial<Camera>): void {
    viewer.settle();
    viewer.rest(withChange(change));
  }
  slider.oninput = () => viewer.move(withChange({ fov: slider.valueAsNumber }));
  const showLens = choices('#lenses', (name) => {
    const lens = name as Lens;
    set({ lens, fov: Math.min(viewer.state.camera.fov, widestFov(lens)) });
  });
  const showFilter = choices('#filters', (name) => set({ filter: name as Filter }));
  viewer.on('view', () => {
    const { fov, lens, filter = 'nearest' } = viewer.state.camera;
    Object.assign(slider, { max: widestFov(lens), value: fov });
    element('#degrees').textContent = `${rounded(fov, 0)}°`;
    showLens(lens);
    showFilter(filter);
  });
}

export function addShots(viewer: Viewer, timeline: Timeline): void {
  function visit(shot: string | undefined): void {
    timeline.pause();
    try {
      viewer.jump(proposeState(viewer.scene, { shot }));
    } catch (error) {
      // A flag that the viewer was started with may not suit a shot.
      viewer.notify((error as Error).message);
    }
  }
  viewer.on('level', () => {
    const names = [undefined, ...(viewer.scene.shots?.keys() ?? [])];
    const buttons = names.map((shot) =>
      make('button', { onclick: () => visit(shot) }, shot ?? make('i', {}, 'player')),
    );
    element('#shots').replaceChildren(...buttons.map((button) => make('li', {}, button)));
  });
}
