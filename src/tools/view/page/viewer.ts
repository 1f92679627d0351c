// All that the page shows: a level, a view of it that is either moving or at rest, and the user's keyframes and choices.
// The other parts change this, and watch it to keep the page up to date. They read nothing back from the page.

import { scaledSize } from '../../../render/draw.ts';
import { levelOf } from '../../../render/level/level.ts';
import type { CameraPath, FrameState, PathKey, Pose, Scene } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import { resolveState } from '../../../scene/view/view.ts';
import type { Contents } from '../contents.ts';
import { carriedSettings } from './carrying.ts';
import { stateAt } from './playback.ts';
import {
  type FlagValues,
  keepValid,
  type Proposal,
  proposalOf,
  roundedState,
  settingsOf,
} from './settings.ts';
import { isAloft, nearestStand } from './walker.ts';

/** The id keeps a keyframe in its row of the page, wherever its time puts that. */
export type Keyframe = PathKey & Pose & { readonly id: number };
export type Followed = 'nothing' | 'path' | 'keys';

/** A view that has not changed for this long is at rest. */
const REST_MS = 120;
/** A notice stays for long enough to read it. */
const [NOTICE_MS, NOTICE_MS_PER_LETTER] = [1500, 50];

/** Every change goes through `update`, which tells the watchers. */
export class Viewer {
  state: FrameState;
  /** The last state that was at rest. */
  rested: FrameState;
  isFlying = false;
  choseFlying = false;
  followed: Followed = 'nothing';
  isPlaying = false;
  /** The recorded keyframes, in order of time. */
  keys: readonly Keyframe[] = [];
  /** What `keys` were before each change. */
  earlierKeys: readonly (readonly Keyframe[])[] = [];
  isSmooth = true;
  /** The path through the recorded keyframes. */
  draft?: CameraPath;
  /** The pixel that was asked about, as fractions of the frame's width and height. A movement ends that. */
  inspected?: readonly [across: number, down: number];
  /** The controls are shown at first, until the user does anything. */
  isHelpShown = true;
  notice = '';
  private readonly watchers: (() => void)[] = [];
  private isStale = false;
  private restTimer = 0;
  private noticeTimer = 0;

  /** Throws if the level cannot be drawn. */
  constructor(
    public contents: Contents,
    private readonly onError: (error: unknown) => void,
  ) {
    levelOf(contents.scene);
    [this.state, this.rested] = [contents.start, contents.start];
  }

  get scene(): Scene {
    return this.contents.scene;
  }

  get isMoving(): boolean {
    return this.state !== this.rested;
  }

  /** The path that the camera follows. */
  get path(): CameraPath | undefined {
    return { nothing: undefined, path: this.scene.path, keys: this.draft }[this.followed];
  }

  /** Whether the camera flies by choice, and not only because nobody could stand where it is. */
  get prefersFlying(): boolean {
    return this.choseFlying || (this.isFlying && !isAloft(this.scene, this.rested.pose));
  }

  update(change: Partial<Viewer>): void {
    Object.assign(this, change);
    if (this.isStale) return;
    this.isStale = true;
    // Once, however many changes an event makes.
    queueMicrotask(() => {
      this.isStale = false;
      for (const watcher of this.watchers) watcher();
    });
  }

  /** Calls `show` after the first update, and after each that changes one of these parts. */
  watch(parts: readonly (keyof Viewer)[], show: () => void): void {
    let shown: unknown[] | undefined;
    this.watchers.push(() => {
      const before = shown;
      shown = parts.map((part) => this[part]);
      try {
        if (!before || shown.some((value, index) => value !== before[index])) show();
      } catch (error) {
        this.onError(error);
      }
    });
  }

  notify(notice: string): void {
    clearTimeout(this.noticeTimer);
    this.update({ notice });
    const time = NOTICE_MS + NOTICE_MS_PER_LETTER * notice.length;
    this.noticeTimer = window.setTimeout(() => this.update({ notice: '' }), time);
  }

  /** One frame of a movement. The camera must be where `render` would allow it. */
  move(state: FrameState): void {
    clearTimeout(this.restTimer);
    this.update({ state, isHelpShown: false, inspected: undefined });
    this.restTimer = window.setTimeout(() => this.settle(), REST_MS);
  }

  /** A movement that the user makes. It takes the camera off any path, but playback continues. */
  steer(state: FrameState): void {
    this.update({ followed: 'nothing' });
    this.move(state);
  }

  /** Ends a movement at once. */
  settle(): void {
    if (this.isMoving) this.rest(roundedState(this.scene, this.state));
  }

  /** Shows exactly what `render` would draw, by converting the state to flags and back. */
  rest(wanted: FrameState): void {
    const { state } = proposalOf(this.scene, settingsOf(this.scene, wanted));
    clearTimeout(this.restTimer);
    this.update({ state, rested: state, inspected: undefined });
  }

  /** An invalid camera position is moved to the nearest valid one. `ignored` says why settings were left out. */
  jump(
    { state, problem = eyeProblem(this.scene, state.pose) }: Proposal,
    ignored: readonly string[] = [],
  ): void {
    const { scene } = this;
    const pose = problem ? (nearestStand(scene, state.pose) ?? resolveState(scene).pose) : state.pose;
    this.rest({ ...state, pose });
    this.update({ isFlying: this.choseFlying || isAloft(scene, pose) });
    const notices = problem ? [...ignored, `Moved to an open cell, since ${problem.cause}.`] : ignored;
    if (notices.length > 0) this.notify(notices.join(' '));
  }

  /** Jumps to as many of the settings as suit the scene. */
  jumpTo(settings: FlagValues, alsoIgnored: readonly string[] = []): void {
    // The lens decides which fields of view are valid.
    const ordered = settings.toSorted(([a], [b]) => Number(b === 'lens') - Number(a === 'lens'));
    const { result, ignored } = keepValid(ordered, (some) => {
      const proposal = proposalOf(this.scene, some);
      scaledSize(proposal.state.camera, this.contents.scale);
      return proposal;
    });
    this.jump(result, [...ignored, ...alsoIgnored]);
  }

  /** Goes to a shot or a keyframe, and stays there. */
  visit(proposal: Proposal): void {
    scaledSize(proposal.state.camera, this.contents.scale);
    this.update({ followed: 'nothing', isPlaying: false, isHelpShown: false });
    this.jump(proposal);
  }

  chooseFlying(choseFlying: boolean): void {
    this.settle();
    const pose = choseFlying ? undefined : nearestStand(this.scene, this.state.pose);
    const lands = pose && this.isFlying;
    this.update({ choseFlying, isFlying: !pose });
    if (lands) this.steer({ ...this.state, pose });
    else if (!pose && !choseFlying) this.notify('This level has nowhere to stand.');
  }

  /** Moves doors, sprites and animations, and the camera too if it follows a path. */
  showTime(time = this.state.time ?? 0): void {
    const { state, problem } = stateAt(this, time);
    this.move(state);
    if (this.path) this.update({ isFlying: this.choseFlying || isAloft(this.scene, state.pose) });
    const place = problem?.cause.replace(/^.*? is /, '');
    if (problem) this.notify(`At ${time.toFixed(2)} s the path is blocked: the camera is ${place}.`);
  }

  follow(followed: Followed): void {
    this.update({ followed });
    if (this.path) this.showTime();
  }

  setKeys(keys: readonly Keyframe[], isSmooth = this.isSmooth): void {
    if (JSON.stringify(keys) !== JSON.stringify(this.keys))
      this.update({ earlierKeys: [...this.earlierKeys, this.keys] });
    const path: CameraPath = {
      keys: keys.map(({ id: _id, ...key }) => key),
      smooth: isSmooth,
      look: 'keys',
      loop: false,
    };
    this.update({ keys, isSmooth, draft: keys.length > 1 ? path : undefined });
    if (this.followed === 'keys') this.follow(this.draft ? 'keys' : 'nothing');
  }

  undo(): void {
    const { keys, earlierKeys } = this;
    this.setKeys(earlierKeys.at(-1) ?? keys);
    this.update({ earlierKeys: earlierKeys.slice(0, -1) });
  }

  inspect(across: number, down: number): void {
    this.settle();
    this.update({ inspected: [across, down] });
  }

  /** Keeps the pose and whatever was changed in the page. All else follows the file. Throws if it cannot be drawn. */
  replaceLevel(contents: Contents): void {
    levelOf(contents.scene);
    this.settle();
    const { contents: before, state, inspected } = this;
    this.update({ contents, choseFlying: this.prefersFlying });
    this.jumpTo(carriedSettings(before, contents, state));
    // Until the time changes, the camera is at the player, which may not be on the path.
    if (this.path && (state.time ?? 0) !== (before.start.time ?? 0)) this.showTime();
    this.settle();
    this.update({ inspected });
  }
}
