// Everything that a button, a menu or a key can do. The help sheet is made from this list.
import {
  Axis3d,
  Box,
  BoxSelect,
  Braces,
  Brush,
  Clapperboard,
  Code,
  Cookie,
  Copy,
  Download,
  Eraser,
  EyeOff,
  FilePlus,
  Flame,
  FlipHorizontal2,
  Focus,
  FolderOpen,
  Footprints,
  Ghost,
  Grid3x3,
  Group,
  Hand,
  House,
  Import,
  Keyboard,
  type LucideIcon,
  Magnet,
  Mountain,
  MousePointer2,
  Move3d,
  Orbit,
  PaintBucket,
  PanelLeft,
  PanelRight,
  Pencil,
  PenTool,
  Pipette,
  Plane,
  Play,
  Redo2,
  Rotate3d,
  Ruler,
  Save,
  Scale3d,
  Share2,
  Slice,
  Stamp,
  Trash2,
  Undo2,
  Ungroup,
  Video,
} from 'lucide-preact';
import { save } from './files/export.ts';
import { goHome, importFiles, newScene, openFiles } from './files/open.ts';
import { pickFiles } from './files/pick.ts';
import { isTyping, undoOrRedo } from './files/scene-text.ts';
import { startRenaming } from './panels/outline-rows.ts';
import { duplicateSelected, removeSelected, toggleHidden } from './state/arrange.ts';
import { currentScene, isPlaying, select, selection, shown } from './state/project.ts';
import { groupSelected, mirrorSelected, ungroupSelected } from './state/regroup.ts';
import {
  dialog,
  isCodeShown,
  panel,
  shows,
  snapping,
  type ToolName,
  toggle,
  toggleCode,
  toolName,
  usesLocalAxes,
  VOXEL_TOOLS,
} from './state/workspace.ts';
import { nextSculptMode, resizeBrush } from './tools/brush-settings.ts';
import { bakeable, bakeSelected, newClay } from './tools/clay.ts';
import { selectParent } from './tools/select.ts';
import { stampable, stampSelected } from './tools/stamp.ts';
import { newTerrain } from './tools/terrain.ts';
import { section, toggleSection } from './viewport/section.ts';
import { setTravel } from './viewport/travel.ts';
import { frame, jumpView, looksThroughCamera, travel, view } from './viewport/view.ts';

export interface Command {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** Such as `Mod+Shift+Z`, where Mod is Ctrl or ⌘. The first is the one that is shown. */
  readonly keys?: readonly string[];
  run(): unknown;
  /** These two may read signals. */
  isEnabled?(): boolean;
  isOn?(): boolean;
}

const command = (
  label: string,
  icon: LucideIcon | undefined,
  keys: string,
  run: () => unknown,
  more?: Partial<Command>,
): Command => ({
  label,
  icon,
  keys: keys ? keys.split(' ') : [],
  run,
  ...more,
});

const flag = (label: string, icon: LucideIcon, keys: string, state: { value: boolean }): Command =>
  command(label, icon, keys, () => toggle(state), { isOn: () => state.value });

const onSelection = (label: string, icon: LucideIcon | undefined, keys: string, run: () => unknown): Command =>
  command(label, icon, keys, run, { isEnabled: () => selection.value.length > 0 });

function tool(name: ToolName, label: string, icon: LucideIcon, keys: string): Command {
  const choose = (): void => {
    toolName.value = name;
    if (VOXEL_TOOLS.includes(name)) panel.value = 'voxels';
    else if (panel.peek() === 'voxels') panel.value = 'object';
  };
  return command(label, icon, keys, choose, { isOn: () => toolName.value === name });
}

const mode = (name: typeof travel.value, label: string, icon: LucideIcon, keys: string): Command =>
  command(label, icon, keys, () => setTravel(name), { isOn: () => travel.value === name });

const history = (way: 'undo' | 'redo', label: string, icon: LucideIcon, keys: string): Command =>
  command(label, icon, keys, () => undoOrRedo(way), {
    isEnabled: () => (shown.value && currentScene().history[way].length > 0) || (way === 'undo' && isTyping.value),
  });

const opens = (name: typeof dialog.value) => (): void => {
  dialog.value = name;
};

function play(): void {
  shows.timeline.value = true;
  toggle(isPlaying);
}

export const SECTIONS = {
  File: {
    home: command('Start page', House, '', goHome),
    new: command('New scene', FilePlus, '', newScene),
    open: command('Open…', FolderOpen, 'Mod+O', () => pickFiles(openFiles)),
    import: command('Import into this scene…', Import, 'Mod+I', () => pickFiles(importFiles)),
    save: command('Save', Save, 'Mod+S', save),
    export: command('Export…', Download, 'Mod+E', opens('export')),
    share: command('Share as a link…', Share2, '', opens('share')),
    help: command('Shortcuts', Keyboard, '? F1', opens('help')),
  },
  Edit: {
    undo: history('undo', 'Undo', Undo2, 'Mod+Z'),
    redo: history('redo', 'Redo', Redo2, 'Mod+Shift+Z Mod+Y'),
    duplicate: onSelection('Duplicate', Copy, 'Mod+D', duplicateSelected),
    group: onSelection('Group', Group, 'Mod+G', groupSelected),
    ungroup: command('Ungroup', Ungroup, 'Mod+Shift+G', ungroupSelected, {
      isEnabled: () => selection.value.some(({ node }) => node.type === 'group'),
    }),
    mirrorX: onSelection('Mirror across x', FlipHorizontal2, 'M', () => mirrorSelected('x')),
    mirrorY: onSelection('Mirror across y', undefined, '', () => mirrorSelected('y')),
    mirrorZ: onSelection('Mirror across z', undefined, 'Shift+M', () => mirrorSelected('z')),
    hide: onSelection('Hide or show', EyeOff, 'H', () => toggleHidden(selection.peek())),
    rename: onSelection('Rename', Pencil, 'F2', startRenaming),
    remove: onSelection('Delete', Trash2, 'Delete Backspace', removeSelected),
    selectAll: command('Select all', undefined, 'Mod+A', () => select(currentScene().objects)),
    selectParent: onSelection('Select the group', undefined, 'U', selectParent),
    deselect: onSelection('Select nothing', undefined, 'Escape', () => select([])),
  },
  Tools: {
    select: tool('select', 'Select', MousePointer2, 'Q'),
    move: tool('move', 'Move', Move3d, 'W'),
    rotate: tool('rotate', 'Rotate', Rotate3d, 'E'),
    scale: tool('scale', 'Scale', Scale3d, 'R'),
    points: tool('points', 'Draw and edit points', PenTool, 'D'),
    measure: tool('measure', 'Measure', Ruler, 'Shift+K'),
    snap: flag('Snap', Magnet, 'N', snapping.isOn),
    localAxes: flag("Use the object's own axes", Axis3d, 'L', usesLocalAxes),
    add: tool('add', 'Add voxels', Brush, 'B'),
    erase: tool('erase', 'Erase voxels', Eraser, 'X'),
    paint: tool('paint', 'Paint voxels', PaintBucket, 'P'),
    pick: tool('pick', 'Pick a material', Pipette, 'I'),
    box: tool('box', 'Select a box of voxels', BoxSelect, 'A'),
    sculpt: tool('sculpt', 'Sculpt', Hand, 'S'),
    sculptMode: command('Next way to sculpt', undefined, 'Shift+S', nextSculptMode),
    smaller: command('Smaller brush', undefined, '[', () => resizeBrush(0.8)),
    larger: command('Larger brush', undefined, ']', () => resizeBrush(1.25)),
    stamp: command('Stamp into voxels', Stamp, 'V', stampSelected, {
      isEnabled: () => stampable(selection.value).length > 0,
    }),
    clay: command('New clay', Cookie, '', newClay),
    bake: command('Bake the selection', Flame, '', bakeSelected, {
      isEnabled: () => bakeable(selection.value).length > 0,
    }),
    terrain: command('New terrain', Mountain, '', newTerrain),
  },
  View: {
    orbit: mode('orbit', 'Orbit', Orbit, '1'),
    fly: mode('fly', 'Fly', Plane, '2'),
    walk: mode('walk', 'Walk', Footprints, '3'),
    frame: command('Frame the selection', Focus, 'F', () => frame()),
    sceneCamera: flag("Look through the scene's camera", Video, '0', looksThroughCamera),
    flat: command('Orthographic', Box, '5', () => jumpView(({ isFlat }) => ({ isFlat: !isFlat })), {
      isOn: () => view.value.isFlat,
    }),
    grid: flag('Grid', Grid3x3, 'G', shows.grid),
    cutters: flag('Ghosts of cutters', Ghost, 'C', shows.cutters),
    section: command('Section plane', Slice, 'K', toggleSection, { isOn: () => section.value !== undefined }),
    left: flag('Shapes and outliner', PanelLeft, '', shows.left),
    right: flag('Properties', PanelRight, '', shows.right),
    text: flag('JSON', Braces, 'J', shows.text),
    code: command('Code', Code, 'Shift+J', toggleCode, { isOn: () => isCodeShown.value }),
    timeline: flag('Timeline', Clapperboard, 'T', shows.timeline),
    play: command('Play or pause', Play, 'Space', play, { isOn: () => isPlaying.value }),
  },
};

export const COMMANDS = { ...SECTIONS.File, ...SECTIONS.Edit, ...SECTIONS.Tools, ...SECTIONS.View };

export type CommandId = keyof typeof COMMANDS;
