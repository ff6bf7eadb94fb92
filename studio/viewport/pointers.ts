// Turns the mouse, pen and fingers into clicks and drags for the current tool, or into movement of the view.
import type { Vec2 } from 'isolith';
import { report } from '../state/notices.ts';
import { isFreeToEdit } from '../state/project.ts';
import { currentTool } from '../tools/index.ts';
import type { Pointer } from '../tools/tool.ts';
import { Dragging } from './dragging.ts';
import { previews } from './ghosts.ts';
import { Lens } from './lens.ts';
import { turnView } from './navigation.ts';
import { slideView } from './travel.ts';

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLOP = 4;
/** As `button` has it. In `buttons` it is this bit. */
const PEN_ERASER = 5;

interface Press {
  readonly start: Vec2;
  /** Set if the tool took the press. */
  readonly dragging?: Dragging;
  readonly pans: boolean;
  mayClick: boolean;
}

const between = (from: Vec2, to: Vec2): Vec2 => [to[0] - from[0], to[1] - from[1]];

export function listenToPointers(stage: HTMLElement, signal: AbortSignal): void {
  const down = new Map<number, Vec2>();
  let press: Press | undefined;
  let box = stage.getBoundingClientRect();

  function placeOf({ clientX, clientY }: MouseEvent): Vec2 {
    // Asking during a drag would force a layout for each move.
    if (!press) box = stage.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  function pointerOf(event: PointerEvent): Pointer {
    const [at, lens] = [placeOf(event), new Lens()];
    const handle = (event.target as Element).closest('[data-handle]')?.getAttribute('data-handle') ?? undefined;
    const keys = { shift: event.shiftKey, control: event.ctrlKey || event.metaKey };
    const pen = {
      pressure: event.pointerType === 'pen' ? event.pressure : 1,
      isEraser: (event.buttons & (1 << PEN_ERASER)) !== 0,
    };
    return { at, lens, ray: lens.rayAt(at), handle, ...keys, ...pen };
  }

  function abandon(): void {
    press?.dragging?.cancel();
    press = undefined;
  }

  function onDown(event: PointerEvent): void {
    down.set(event.pointerId, placeOf(event));
    stage.focus();
    // A second finger means that the first was the start of a pinch.
    if (down.size > 1) abandon();
    else {
      const [isMain, pointer] = [[0, PEN_ERASER].includes(event.button) && !event.altKey, pointerOf(event)];
      const drag = isMain ? currentTool().press?.(pointer) : undefined;
      const dragging = drag && isFreeToEdit() ? new Dragging(drag, pointer) : undefined;
      press = { start: pointer.at, dragging, pans: event.button === 1 || event.shiftKey, mayClick: isMain && !drag };
    }
    stage.setPointerCapture(event.pointerId);
  }

  function onMove(event: PointerEvent): void {
    const [from, to] = [down.get(event.pointerId), placeOf(event)];
    if (!from) {
      currentTool().hover?.(pointerOf(event));
      return;
    }
    if (press?.mayClick && Math.hypot(...between(press.start, to)) < CLICK_SLOP) return;
    down.set(event.pointerId, to);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) slideView((view, size) => view.pinch(from, to, other, size));
    else if (press?.dragging) press.dragging.move(pointerOf(event));
    else if (press) {
      press.mayClick = false;
      if (press.pans) slideView((view, size) => view.pan(between(from, to), size));
      else turnView(between(from, to));
    }
  }

  function onUp(event: PointerEvent): void {
    down.delete(event.pointerId);
    const isClick = press?.mayClick && event.type === 'pointerup';
    press?.dragging?.end();
    press = undefined;
    if (isClick) currentTool().click?.(pointerOf(event));
  }

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    slideView((view, size) => view.scroll(event, placeOf(event), size));
  }

  function onEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !press?.dragging) return;
    event.stopPropagation();
    abandon();
  }

  function listen<Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void {
    const guarded = (event: HTMLElementEventMap[Name]): void => {
      try {
        listener(event);
      } catch (error) {
        report(error);
      }
    };
    stage.addEventListener(name, guarded, { signal, passive: false });
  }

  listen('pointerdown', onDown);
  listen('pointermove', onMove);
  listen('pointerup', onUp);
  listen('pointercancel', onUp);
  listen('wheel', onWheel);
  listen('keydown', onEscape);
  listen('contextmenu', (event) => event.preventDefault());
  listen('pointerleave', () => {
    previews.value = [];
  });
}
