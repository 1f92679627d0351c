// The time slider, and what the camera follows as it moves.

import type { CameraPath, Scene } from '../../../render/model/scene.ts';
import { secondsOf } from '../../../scene/view/path-tracks.ts';
import { choices, element } from './dom.ts';
import { onKey } from './input.ts';
import { tracksOf } from './playback.ts';
import type { Followed, Viewer } from './viewer.ts';

/** How far the slider goes past 0 and past the last keyframe, so that it can time the next one. */
const SPARE_SECONDS = 5;

/** Playback never comes to rest, so this is how often it tells the address and the command where the camera is. */
const SETTLING_MS = 500;

type Range = readonly [from: number, to: number];

function rangeOfPath(scene: Scene, path: CameraPath): Range {
  const tracks = tracksOf(scene, path);
  return [tracks.from, tracks.from + secondsOf(tracks)];
}

/** It holds every moment at which anything starts or ends. */
function rangeOf({ scene, keys }: Viewer): Range {
  const { tiles, motions = [], textures, path } = scene;
  const moments = [
    ...[0, ...keys.map(({ time }) => time)].flatMap((time) => [time, time + SPARE_SECONDS]),
    ...(path ? rangeOfPath(scene, path) : []),
    ...tiles.flatMap(({ panel }) =>
      panel ? [panel.open[0].time, panel.open[panel.open.length - 1].time] : [],
    ),
    ...motions.flatMap(({ times }) => [times[0], times[times.length - 1]]),
    ...textures.flatMap(({ animation }) => (animation ? animation.frames.length / animation.rate : [])),
  ];
  return [moments.reduce((a, b) => Math.min(a, b)), moments.reduce((a, b) => Math.max(a, b))];
}

export function addTimeline(viewer: Viewer): void {
  const slider = element<HTMLInputElement>('#time');
  let range = rangeOf(viewer);
  let [request, settledAt] = [0, 0];

  /** In a loop, over the path that the camera follows or else the whole slider. */
  function play(last?: number): void {
    request = requestAnimationFrame((now) => {
      play(now);
      if (now - settledAt > SETTLING_MS) {
        settledAt = now;
        viewer.settle();
      }
      const { scene, state, path } = viewer;
      const [from, to] = path ? rangeOfPath(scene, path) : range;
      const time = (state.time ?? 0) + (now - (last ?? now)) / 1000;
      viewer.showTime(time < from || time > to ? from : time);
    });
  }

  slider.oninput = () => {
    viewer.update({ isPlaying: false });
    viewer.showTime(slider.valueAsNumber);
  };
  const toggle = (): void => viewer.update({ isPlaying: !viewer.isPlaying });
  element('#play').onclick = toggle;
  onKey('Space', toggle);
  viewer.watch(['isPlaying'], () => {
    element('#play').ariaPressed = String(viewer.isPlaying);
    if (viewer.isPlaying) play();
    else cancelAnimationFrame(request);
  });
  const showFollowed = choices('#follow', (value) => viewer.follow(value as Followed));
  viewer.watch(['scene', 'keys', 'path'], () => {
    const { scene, draft, path, followed } = viewer;
    range = rangeOf(viewer);
    showFollowed(path ? followed : 'nothing');
    element('#follow').hidden = !scene.path && !draft;
    element('#follow [value=path]').hidden = !scene.path;
    element('#follow [value=keys]').hidden = !draft;
  });
  viewer.watch(['state', 'keys'], () => {
    const { time = 0 } = viewer.state;
    // The slider moves in hundredths.
    const max = Math.ceil(100 * Math.max(range[1], time)) / 100;
    Object.assign(slider, { min: Math.floor(Math.min(range[0], time)), max, value: time });
    slider.ariaValueText = `${time.toFixed(2)} seconds`;
    element('#clock').textContent = `${time.toFixed(2)} s`;
  });
}
