// The time slider. It moves doors, sprites and animations, and the camera too where that follows a path.

import { clamp } from '../../../base/math/clamp.ts';
import type { CameraPath, FrameState, Scene } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import { type PathTracks, pathStateAt, secondsOf, trackPath } from '../../../scene/view/path-tracks.ts';
import { resolveState } from '../../../scene/view/view.ts';
import { stepWalker } from '../../../sequence/poses/walk/step.ts';
import { choices, element, onKey } from './dom.ts';
import type { Steering } from './steering.ts';
import type { Viewer } from './viewer.ts';
import { groundOf } from './walker.ts';

/** The slider's minimum length, in seconds. */
const LEAST_LENGTH = 5;
const WIDEST_PLAIN_FOV = 179;

type Followed = 'nothing' | 'path' | 'keys';

/** The moments at which anything in the scene starts or ends. */
function momentsOf({ tiles, motions = [], textures }: Scene): number[] {
  return [
    ...tiles.flatMap(({ panel }) =>
      panel ? [panel.open[0].time, panel.open[panel.open.length - 1].time] : [],
    ),
    ...motions.flatMap(({ times }) => [times[0], times[times.length - 1]]),
    ...textures.flatMap(({ animation }) => (animation ? animation.frames.length / animation.rate : [])),
  ];
}

export class Timeline {
  private followed: Followed = 'nothing';
  private tracks: PathTracks | undefined;
  private range = { from: 0, to: LEAST_LENGTH };
  private animationFrame: number | undefined;
  private readonly slider = element<HTMLInputElement>('#time');
  private readonly showFollowed = choices('#follow', (value) => this.follow(value as Followed));

  constructor(
    private readonly viewer: Viewer,
    private readonly steering: Steering,
  ) {
    this.slider.oninput = () => {
      this.pause();
      this.show(this.slider.valueAsNumber);
    };
    const toggle = (): void => (this.animationFrame === undefined ? this.play() : this.pause());
    element('#play').onclick = toggle;
    onKey('Space', toggle);
    viewer.on(['level', 'keys'], () => this.follow(this.followed));
    viewer.on('view', () => this.showTime());
    // Steering takes the camera off the path, but playback continues.
    steering.onSteer = () => {
      if (this.animationFrame !== undefined) this.follow('nothing');
    };
    this.follow('path');
  }

  follow(wanted: Followed): void {
    const { scene, draft } = this.viewer;
    const paths: Record<Followed, CameraPath | undefined> = {
      nothing: undefined,
      path: scene.path,
      keys: draft,
    };
    const path = paths[wanted];
    this.followed = path ? wanted : 'nothing';
    this.tracks = path && trackPath(scene, resolveState(scene), path);
    this.showFollowed(this.followed);
    element('#follow').hidden = !scene.path && !draft;
    element('#follow [value=path]').hidden = !scene.path;
    element('#follow [value=keys]').hidden = !draft;

    const ends = this.tracks ? [this.tracks.from, this.tracks.from + secondsOf(this.tracks)] : [LEAST_LENGTH];
    const moments = [0, ...ends, ...momentsOf(scene)];
    this.range = {
      from: moments.reduce((a, b) => Math.min(a, b)),
      to: moments.reduce((a, b) => Math.max(a, b)),
    };
    this.showTime();
  }

  private showTime(): void {
    const { time = 0 } = this.viewer.state;
    const { from, to } = this.range;
    Object.assign(this.slider, {
      min: Math.floor(Math.min(from, time)),
      max: Math.max(to, time),
      value: time,
    });
    this.slider.ariaValueText = `${time.toFixed(2)} seconds`;
    element('#clock').textContent = `${time.toFixed(2)} s`;
  }

  private show(time: number): void {
    this.viewer.move(this.stateAt(time));
    if (this.tracks) this.steering.chooseModeForPose();
  }

  private stateAt(time: number): FrameState {
    const { scene, state } = this.viewer;
    const { tracks } = this;
    if (!tracks) {
      // A door that the player holds open may have opened further on its own by this time.
      const ground = state.doors?.size && !this.steering.isFlying ? groundOf(scene) : undefined;
      const { doors } = ground ? stepWalker(ground, { ...state, time }, { x: 0, y: 0 }) : state;
      return { ...state, time, doors };
    }
    const { pose, camera, doors } = pathStateAt(tracks, clamp(time - tracks.from, 0, secondsOf(tracks)));
    const problem = eyeProblem(scene, pose);
    if (problem)
      this.viewer.notify(
        `At ${time.toFixed(2)} s the path is blocked: the camera is ${problem.cause.replace(/^.*? is /, '')}.`,
      );
    const path = this.followed === 'keys' ? this.viewer.draft : scene.path;
    const pathFov = state.camera.lens === 'panorama' ? camera.fov : Math.min(camera.fov, WIDEST_PLAIN_FOV);
    const fov = path?.keys.some((key) => key.fov !== undefined) ? pathFov : state.camera.fov;
    return { camera: { ...state.camera, fov }, pose: problem ? state.pose : pose, time, doors };
  }

  /** In a loop, from the moment shown or the one given. */
  play(start = this.viewer.state.time ?? 0): void {
    this.pause();
    let [time, last]: [number, number | undefined] = [start, undefined];
    const frame = (now: number): void => {
      time += (now - (last ?? now)) / 1000;
      last = now;
      if (time > this.range.to) time = this.range.from;
      this.animationFrame = requestAnimationFrame(frame);
      this.show(time);
    };
    this.animationFrame = requestAnimationFrame(frame);
    element('#play').ariaPressed = 'true';
  }

  pause(): void {
    if (this.animationFrame !== undefined) cancelAnimationFrame(this.animationFrame);
    this.animationFrame = undefined;
    element('#play').ariaPressed = 'false';
  }
}
