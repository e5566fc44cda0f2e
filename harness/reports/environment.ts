import type { Assessment, Environment } from '../model/assessment.ts';
import type { Installation } from '../model/installation.ts';
import { labelled } from './rows.ts';
import { hanging } from './text.ts';

const setting = (name: string, text: string): string => hanging(`  ${name} `.padEnd(23), text);
const withFile = (text: string, file: string | undefined): string => (file ? `${text}, set in ${file}` : text);

export function settingsLines(settings: Environment): string[] {
  const valued = (name: string, set: { value: string; file: string } | undefined): string =>
    setting(name, set ? withFile(set.value, set.file) : 'not set');
  const list = (name: string, items: string[]): string[] =>
    (items.length > 0 ? items : ['none']).map((item, index) => setting(index === 0 ? name : '', item));
  const { project, profile, network } = settings;
  return [
    'Environment',
    setting('CODEX_HOME', settings.codexHome),
    setting('config.toml', settings.configExists ? 'exists' : 'does not exist'),
    setting('auth.json', settings.authExists ? 'exists (never opened)' : 'does not exist'),
    ...(profile ? [setting('profile', profile)] : []),
    ...(project ? [setting('project', `${project.folder} (${project.trust})`)] : []),
    ...list('config files', settings.configFiles),
    valued('sandbox_mode', settings.sandboxMode),
    valued('approval_policy', settings.approvalPolicy),
    valued('default_permissions', settings.defaultPermissions),
    valued('windows.sandbox', settings.windowsSandbox),
    setting('policy in force', withFile(settings.policy.name, settings.policy.file)),
    ...list(
      'writable roots',
      settings.writableRoots.map(({ path, temp, file }) => (temp ? `${path} (temp folder)` : withFile(path, file))),
    ),
    setting(
      'network access',
      withFile(network.open ? `on${network.proxied ? ', through a proxy' : ''}` : 'off', network.file),
    ),
    ...list('rule files', settings.ruleFiles),
  ];
}

export function installationLines({ activeCli, testedBundle, otherCopies, doctor }: Assessment): string[] {
  const lines = (label: string, { path, executable, helpers = [] }: Installation): string[] =>
    path
      ? [
          labelled(label, path),
          ...(executable && executable !== path ? [labelled('  executable', executable)] : []),
          ...helpers.map(({ name, needed, found, path: file }) =>
            labelled(
              '  helper',
              `${name}: ${needed ? 'needed' : 'not needed'}, found ${found}${file ? `, ${file}` : ''}`,
            ),
          ),
        ]
      : [];
  return [
    ...lines('ACTIVE CLI', activeCli),
    ...(testedBundle.isActiveCli ? [] : lines('TESTED BUNDLE', testedBundle)),
    ...otherCopies.map(({ path, layout, version }) =>
      labelled('Not tested', `${path} (${[layout, version].filter(Boolean).join(', ')})`),
    ),
    ...(doctor ? [labelled('codex doctor', `${doctor} (a hint, never evidence)`)] : []),
  ];
}
