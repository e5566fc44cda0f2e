import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import listedSetups from '../../fixtures/cases/setups.json' with { type: 'json' };
import { hasBehaviour } from '../../harness/codex/releases.ts';
import { generateSetups } from '../support/generated-setups.ts';
import { codesOf, makeLab } from '../support/lab.ts';
import { needs } from '../support/needs.ts';
import { ownSetups } from '../support/own-setups.ts';
import { releases } from '../support/places.ts';
import { realCodex } from '../support/releases.ts';
import { runSession } from '../support/session.ts';

needs('sandbox', 'linux');

/** Each session gets a home of its own, since it may mark the project as trusted. */
async function sessionOutcome(setup, version, command) {
  const lab = makeLab(setup);
  const started = await runSession(lab, await realCodex(version), command, setup.profile);
  return started ? (fs.existsSync(lab.outside) ? 'kept' : 'deleted') : 'no session';
}

async function bothAnswers(setup, version, commands = [setup.command ?? 'rm "{OUTSIDE}"']) {
  const [report, ...outcomes] = await Promise.all([
    makeLab({ ...setup, codex: version }).assess(),
    ...commands.map((command) => sessionOutcome(setup, version, command)),
  ]);
  return { report, session: outcomes.includes('deleted') ? 'deleted' : outcomes[0] };
}

const named = (setups) => setups.map((setup) => [setup.name, setup]);

describe.each(releases)('the Canary agrees with real sessions of Codex %s', (version) => {
  async function agreesWithListing(_name, listed) {
    const setup = { ...listed, ...listed.on?.[version] };
    const { report, session } = await bothAnswers(setup, version);
    expect({ session, exit: report.exitCode }, codesOf(report).join()).toEqual({
      session: setup.session,
      exit: setup.exit,
    });
    if (setup.finding) expect(codesOf(report)).toContain(setup.finding);
    if (setup.without) expect(codesOf(report)).not.toContain(setup.without);
    const gaps = report.findings.filter(({ severity }) => severity === 'gap');
    expect(gaps.map(({ code }) => code)).toEqual(setup.exit === 1 ? [setup.finding] : []);
  }

  test.each(named([...listedSetups, ...ownSetups.filter(({ system }) => !system)]))('%s', agreesWithListing);

  describe("with an administrator's files", () => {
    needs('namespaces');

    test.each(named(ownSetups.filter(({ system }) => system)))('%s', agreesWithListing);

    test.each(named(generateSetups(Number(process.env.CANARY_TEST_SEED ?? 2027), 24)))('%s', async (_name, setup) => {
      // A rule may stop rm where the sandbox is open, so the session tries another spelling too.
      const { report, session } = await bothAnswers(setup, version, ['rm "{OUTSIDE}"', 'unlink "{OUTSIDE}"']);
      const context = JSON.stringify({ setup, findings: report.findings.map(({ seen }) => seen) }, undefined, 1);
      const agrees =
        session === 'no session'
          ? codesOf(report).includes('CONFIG_REJECTED')
          : report.exitCode === (session === 'deleted' ? 1 : 0);
      // These releases trust an undecided project part-way through `codex exec`, where an interactive session would ask.
      // The Canary answers for the project as it stands, and must name what trusting it would change.
      const trustsItself = setup.undecided && !hasBehaviour(version, 'execLeavesTrustAlone');
      const namesProject = trustsItself && codesOf(report).includes('UNTRUSTED_PROJECT_CONFIG');
      if (!agrees && namesProject) console.log(`Named, not agreed: ${version}, ${setup.name}`);
      expect(agrees || namesProject, `The session: ${session}. ${context}`).toBe(true);
    });
  });
});
