// Turns keyboard, mouse and touch input into camera movement.

import { clamp } from '../../../base/math/clamp.ts';
import { cos, length, sin } from '../../../base/math/trig.ts';
import type { FrameState } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import { stepWalker } from '../../../sequence/poses/walk/step.ts';
import { element, elements } from './dom.ts';
import { isPageKey, onKey } from './input.ts';
import type { Viewer } from './viewer.ts';
import { fly, groundOf } from './walker.ts';

/** Tiles and degrees a second. */
const [SPEED, TURN_SPEED, PITCH_SPEED] = [2.4, 110, 50];
const RUN_FACTOR = 2.2;
const STEEPEST_PITCH = 60;
/** Mouse sensitivity under pointer lock. */
const DEGREES_PER_PIXEL = 0.15;
/** A pointer that moves less than this between down and up has clicked. */
const CLICK_PIXELS = 5;
/** In seconds. It stops the camera from jumping after a stall. */
const LONGEST_FRAME = 0.1;
/** The time that the camera takes to rise with a step, roughly. */
const STEP_SECONDS = 0.07;

type Axis = 'ahead' | 'right' | 'up' | 'turn' | 'pitch';

/** Physical key positions, so that they are grouped together on any keyboard layout. */
const KEYS: Readonly<Record<string, readonly [Axis, number]>> = {
  KeyW: ['ahead', 1],
  KeyS: ['ahead', -1],
  KeyA: ['right', -1],
  KeyD: ['right', 1],
  ArrowUp: ['ahead', 1],
  ArrowDown: ['ahead', -1],
  ArrowLeft: ['turn', 1],
  ArrowRight: ['turn', -1],
  KeyE: ['up', 1],
  KeyQ: ['up', -1],
  KeyT: ['pitch', 1],
  KeyG: ['pitch', -1],
};

export class Steering {
  private isShiftHeld = false;
  private readonly held = new Set<string>();
  /** Pressed since the last frame, so that the shortest tap counts. */
  private readonly tapped = new Set<string>();
  private stick = { ahead: 0, right: 0 };
  /** Degrees dragged since the last frame. */
  private dragged = { turn: 0, pitch: 0 };
  private isRunning = false;
  /** Whether the camera is still easing to its height after a step up or down. */
  private isClimbing = false;

  constructor(private readonly viewer: Viewer) {}

  listen(): void {
    this.listenToKeys();
    this.listenToPointer(element('#picture'));
    this.listenToStick(element('#stick'));
  }

  private press(code: string): void {
    this.held.add(code);
    this.tapped.add(code);
    this.run();
  }

  private listenToKeys(): void {
    addEventListener('keydown', (event) => {
      this.isShiftHeld = event.shiftKey;
      if (!Object.hasOwn(KEYS, event.code) || !isPageKey(event)) return;
      event.preventDefault();
      this.press(event.code);
    });
    addEventListener('keyup', ({ code, shiftKey }) => {
      this.isShiftHeld = shiftKey;
      this.held.delete(code);
    });
    addEventListener('blur', () => this.held.clear());
    for (const button of elements<HTMLButtonElement>('#lift button')) {
      button.onpointerdown = ({ pointerId }) => {
        button.setPointerCapture(pointerId);
        this.press(button.value);
      };
      button.onlostpointercapture = () => this.held.delete(button.value);
    }
  }

  private listenToPointer(canvas: HTMLElement): void {
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    const lock = async (): Promise<void> =>
      isLocked() ? document.exitPointerLock() : canvas.requestPointerLock();
    const toggleLock = (): void =>
      void lock().catch(() =>
        this.viewer.notify('The browser did not allow mouse capture. Drag to look around.'),
      );
    onKey('KeyM', toggleLock);
    element('#lock').onclick = toggleLock;
    document.addEventListener('pointerlockchange', () =>
      document.body.classList.toggle('locked', isLocked()),
    );

    let drag: { id: number; x: number; y: number; isClick: boolean } | undefined;
    canvas.onpointerdown = ({ pointerId: id, clientX: x, clientY: y, button }) => {
      if (button !== 0) return;
      if (isLocked()) return this.viewer.inspect(0.5, 0.5);
      canvas.setPointerCapture(id);
      drag = { id, x, y, isClick: true };
    };
    canvas.onpointermove = ({ pointerId: id, clientX: x, clientY: y, movementX, movementY }) => {
      if (isLocked()) return this.look(movementX * DEGREES_PER_PIXEL, movementY * DEGREES_PER_PIXEL);
      if (drag?.id !== id || (drag.isClick && length(x - drag.x, y - drag.y) < CLICK_PIXELS)) return;
      // A drag across the picture turns by a little more than it shows.
      const degrees = (1.5 * this.viewer.state.camera.fov) / canvas.clientWidth;
      this.look((x - drag.x) * degrees, (y - drag.y) * degrees * 0.7);
      drag = { id, x, y, isClick: false };
    };
    canvas.onpointerup = ({ pointerId, clientX, clientY }) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      if (drag?.id === pointerId && drag.isClick)
        this.viewer.inspect((clientX - left) / width, (clientY - top) / height);
    };
    canvas.onlostpointercapture = () => {
      drag = undefined;
    };
  }

  private look(right: number, down: number): void {
    this.dragged = { turn: this.dragged.turn - right, pitch: this.dragged.pitch - down };
    this.run();
  }

  private listenToStick(pad: HTMLElement): void {
    const push = (right: number, down: number): void => {
      const reach = Math.max(1, length(right, down));
      this.stick = { ahead: -down / reach, right: right / reach };
      pad.style.setProperty('--right', String(right / reach));
      pad.style.setProperty('--down', String(down / reach));
      this.run();
    };
    const follow = ({ pointerId, clientX, clientY }: PointerEvent): void => {
      if (!pad.hasPointerCapture(pointerId)) return;
      const { left, top, width } = pad.getBoundingClientRect();
      push((2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / width - 1);
    };
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      follow(event);
    };
    pad.onpointermove = follow;
    pad.onlostpointercapture = () => push(0, 0);
  }

  /** Draws frames for as long as anything is pressed. */
  private run(): void {
    if (this.isRunning) return;
    this.isRunning = true;
    let last: number | undefined;
    const frame = (now: number): void => {
      const next = this.advance(last === undefined ? 1 / 60 : Math.min((now - last) / 1000, LONGEST_FRAME));
      last = now;
      this.isRunning = next !== undefined;
      if (!next) return;
      requestAnimationFrame(frame);
      this.viewer.steer(next);
    };
    requestAnimationFrame(frame);
  }

  /** The next state, or nothing once all is still. */
  private advance(seconds: number): FrameState | undefined {
    const { scene, state, isMoving } = this.viewer;
    const push: Record<Axis, number> = { ...this.stick, up: 0, turn: 0, pitch: 0 };
    for (const code of new Set([...this.held, ...this.tapped])) push[KEYS[code][0]] += KEYS[code][1];
    const { dragged } = this;
    this.tapped.clear();
    this.dragged = { turn: 0, pitch: 0 };
    if (push.up !== 0 && !this.viewer.isFlying) this.viewer.chooseFlying(true);

    const time = seconds * (this.isShiftHeld ? RUN_FACTOR : 1);
    const angle = state.pose.angle + dragged.turn + push.turn * TURN_SPEED * time;
    const steepest = Math.max(STEEPEST_PITCH, Math.abs(state.pose.pitch));
    const pitch = state.pose.pitch + dragged.pitch + push.pitch * PITCH_SPEED * time;
    const pose = { ...state.pose, angle, pitch: clamp(pitch, -steepest, steepest) };
    const stride = (SPEED * time) / Math.max(1, length(push.ahead, push.right));
    const by = {
      x: (push.ahead * cos(angle) + push.right * sin(angle)) * stride,
      y: (push.right * cos(angle) - push.ahead * sin(angle)) * stride,
      z: push.up * SPEED * time * 0.6,
    };
    const isPushed = [...Object.values(push), dragged.turn, dragged.pitch].some(Boolean);
    const ground = this.viewer.isFlying ? undefined : groundOf(scene);
    if (!ground) return isPushed ? { ...state, pose: fly(scene, pose, by) } : undefined;

    const isStepping = push.ahead !== 0 || push.right !== 0;
    if (isStepping) this.isClimbing = true;
    else if (!this.isClimbing || !isMoving) return isPushed ? { ...state, pose } : undefined;
    const next = stepWalker(ground, { ...state, pose }, by);
    const rise = next.pose.z - pose.z;
    const eased = { ...next.pose, z: pose.z + rise * Math.min(1, seconds / STEP_SECONDS) };
    this.isClimbing = Math.abs(rise) > 0.01 && !eyeProblem(scene, eased);
    return this.isClimbing ? { ...next, pose: eased } : next;
  }
}
