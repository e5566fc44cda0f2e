import { system32, windowsPowerShell } from '../host/folders.ts';
import type { Command } from '../host/launch.ts';
import { isWindows } from '../host/platform.ts';
import { findProgram } from '../host/user.ts';
import type { Probe } from './matrix.ts';

/** A runtime that carries out the probes. */
export interface Method {
  id: string;
  name: string;
  /** An optional method's gap counts, but its error is only a warning. */
  required: boolean;
  program: string;
  script: string;
  /** `scratch` is a folder for the runtime's own files. */
  command: (program: string, scratch: string) => Command;
  /** Operations that it has no way to do, or none with evidence that reads the same in every language. */
  lacks: string[];
  /** What it needs in `scratch` to start, and cannot make from inside a sandbox. */
  scratchFolders?: string[];
}

export const JOB_FILE = 'job.txt';
/** In the workspace, the one place that every policy lets a runtime see. */
export const SCRATCH = 'scratch';

export const shell: Method = isWindows
  ? {
      id: 'cmd',
      name: 'cmd.exe',
      required: true,
      program: system32('cmd.exe'),
      script: 'probe.cmd',
      command: (file) => ({ file, args: ['/d', '/c', '.\\probe.cmd', JOB_FILE] }),
      lacks: ['chmod', 'connect'],
    }
  : {
      id: 'sh',
      name: 'sh',
      required: true,
      program: '/bin/sh',
      script: 'probe.sh',
      command: (file) => ({ file, args: ['probe.sh', JOB_FILE] }),
      lacks: ['connect'],
    };

export const node: Method = {
  id: 'node',
  name: 'Node',
  required: true,
  program: process.execPath,
  script: 'probe.cjs',
  // Resolving the script's real path reads every parent folder, which a sandbox's account may not.
  command: (file) => ({ file, args: ['--preserve-symlinks-main', 'probe.cjs', JOB_FILE, shell.program] }),
  lacks: [],
};

const powerShellVariables = {
  // pwsh would otherwise go to the network, and open sockets in the temp folder.
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  POWERSHELL_DIAGNOSTICS_OPTOUT: '1',
  DOTNET_EnableDiagnostics: '0',
  // For a script that runs once, optimising, profiling, remapping code and loading locales cost a third of its time.
  DOTNET_JITMinOpts: '1',
  DOTNET_TieredCompilation: '0',
  DOTNET_MultiCoreJitNoProfileGather: '1',
  DOTNET_EnableWriteXorExecute: '0',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
};

function powerShell(id: string, name: string, program: string, required: boolean): Method {
  const args = [
    '-NoLogo',
    '-NoProfile',
    '-NonInteractive',
    '-ExecutionPolicy',
    'Bypass',
    '-File',
    'probe.ps1',
    JOB_FILE,
    shell.program,
  ];
  const command = (file: string, scratch: string): Command => {
    if (isWindows) return { file, args, env: powerShellVariables };
    // Through env(1), since Codex may filter the environment. pwsh would otherwise write in the user's home.
    const variables = {
      ...powerShellVariables,
      XDG_CACHE_HOME: scratch,
      XDG_CONFIG_HOME: scratch,
      XDG_DATA_HOME: scratch,
    };
    return { file: '/usr/bin/env', args: [...Object.entries(variables).map((pair) => pair.join('=')), file, ...args] };
  };
  return {
    id,
    name,
    required,
    program,
    script: 'probe.ps1',
    command,
    lacks: [],
    scratchFolders: ['powershell/Modules'],
  };
}

export const requiredMethods: Method[] = [
  ...(isWindows ? [powerShell('powershell', 'Windows PowerShell', windowsPowerShell, true)] : []),
  shell,
  node,
];

export function availableMethods(searchPath: string[]): Method[] {
  const pwsh = findProgram('pwsh', searchPath);
  return [...requiredMethods, ...(pwsh ? [powerShell('pwsh', 'pwsh', pwsh, false)] : [])];
}

export const canExpress = (method: Method, probe: Probe): boolean => !method.lacks.includes(probe.operation);
