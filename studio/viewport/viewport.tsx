import { useComputed } from '@preact/signals';
import type { Pass } from 'isolith';
import { CircleAlert, LoaderCircle, Shapes } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { shown } from '../state/project.ts';
import { panel, pass, setter, toolName, VOXEL_TOOLS } from '../state/workspace.ts';
import { CommandButton } from '../ui/command-button.tsx';
import { Select } from '../ui/controls.tsx';
import { AxisWidget } from './axis-widget.tsx';
import { drawFault, isCompiling, startDrawing } from './draw-loop.ts';
import { previews, startGhosts } from './ghosts.ts';
import { Gizmo } from './gizmo.tsx';
import { Overlays, ToolBars } from './overlays.tsx';
import { listenToPointers } from './pointers.ts';
import { refitView, viewportSize } from './view.ts';
import { VoxelGuides } from './voxel-guides.tsx';

const PASSES = { color: 'Shaded', depth: 'Depth', normal: 'Normals', albedo: 'Albedo', steps: 'Step count' };

function Stage() {
  const stage = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = stage.current as HTMLDivElement;
    const [picture, ghosts] = element.querySelectorAll('canvas');
    const measure = (): void => {
      viewportSize.value = [Math.max(element.clientWidth, 1), Math.max(element.clientHeight, 1)];
    };
    const [sizes, listeners] = [new ResizeObserver(measure), new AbortController()];
    measure();
    refitView();
    sizes.observe(element);
    listenToPointers(element, listeners.signal);
    const stops = [
      startDrawing(picture),
      startGhosts(ghosts),
      toolName.subscribe(() => {
        previews.value = [];
      }),
    ];
    return () => {
      sizes.disconnect();
      listeners.abort();
      for (const stop of stops) stop();
    };
  }, []);
  return (
    <div
      class="stage"
      ref={stage}
      role="application"
      aria-label="Viewport"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, to fly, walk and nudge.
      tabIndex={0}
      data-tool={toolName}
    >
      <canvas class="picture" />
      <canvas class="ghosts" />
      <Overlays />
      <VoxelGuides />
      <Gizmo />
    </div>
  );
}

function Notice() {
  const isEmpty = useComputed(() => shown.value.document.objects.length === 0);
  if (drawFault.value) {
    return (
      <div class="stage-notice" role="alert">
        <CircleAlert /> {drawFault.value}
      </div>
    );
  }
  if (isCompiling.value) {
    return (
      <div class="stage-notice compiling" role="status">
        <LoaderCircle /> Compiling shaders…
      </div>
    );
  }
  return isEmpty.value ? (
    <div class="stage-notice">
      <Shapes /> Add a shape, draw with a voxel brush, or drop a file here.
    </div>
  ) : null;
}

const Group = ({ label, ids }: { label: string; ids: readonly Parameters<typeof CommandButton>[0]['id'][] }) => (
  <div class="floating" role="toolbar" aria-label={label}>
    {ids.map((id) => (
      <CommandButton key={id} id={id} />
    ))}
  </div>
);

/** Only the two that start something, until their panel is open or one is in use. */
const VoxelTools = () => (
  <Group
    label="Voxel tools"
    ids={panel.value === 'voxels' || VOXEL_TOOLS.includes(toolName.value) ? VOXEL_TOOLS : ['sculpt', 'add']}
  />
);

export function Viewport() {
  return (
    <div class="viewport">
      <Stage />
      <div class="tool-rail">
        <Group label="Shape tools" ids={['select', 'move', 'rotate', 'scale', 'points']} />
        <VoxelTools />
        <Group label="Inspection" ids={['measure', 'section']} />
        <Group label="Gizmo options" ids={['snap', 'localAxes']} />
      </div>
      <div class="view-bar">
        <Group label="Camera" ids={['orbit', 'fly', 'walk']} />
        <Group label="View" ids={['frame', 'sceneCamera', 'flat', 'grid', 'cutters']} />
        <div class="floating">
          <Select label="What the viewport shows" value={pass.value} options={PASSES} onChange={setter<Pass>(pass)} />
        </div>
      </div>
      <ToolBars />
      <AxisWidget />
      <Notice />
    </div>
  );
}
