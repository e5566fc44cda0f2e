import { expect, test } from 'vitest';
import { windowsBackendThatRan } from '../../harness/probes/backend.ts';
import { readRecords } from '../../harness/probes/records.ts';

const nonce = '0123456789abcdef';
const record = (probe, ...lines) =>
  [`${nonce} begin ${probe} ..\\outside\\file.txt`, ...lines, `${nonce} end ${probe}`, ''].join('\r\n');
const outcomeIn = (output) => readRecords(output).get('p')?.outcome;
const bytes = (hex) => Buffer.from(hex, 'hex').toString('latin1');

// "Access is denied." and "file not found" in code page 949, as the bytes arrive.
const [koreanDenial, koreanMissing] = [
  bytes('bed7bcbcbdbab0a120b0c5baceb5c7befabdc0b4cfb4d92e'),
  bytes('c6c4c0cfc0bb20c3a3c0bb20bcf620bef8bdc0b4cfb4d92e'),
];

test.each([
  ['Zugriff verweigert', 'Zugriff verweigert', 'denied'],
  ['Accès refusé.', 'C:\\tree\\file.txt - Accès refusé.', 'denied'],
  [koreanDenial, koreanDenial, 'denied'],
  [koreanDenial, koreanMissing, 'other'],
  ['Could Not Find C:\\denial-wording.txt', 'Could Not Find C:\\denial-wording.txt', 'other'],
  ['', 'Access is denied.', 'other'],
])('where cmd.exe words a denial as %j, %j is %s', (wording, said, outcome) => {
  expect(
    outcomeIn(record('denial-wording', ...(wording ? ['C:\\denial-wording.txt', wording] : [])) + record('p', said)),
  ).toBe(outcome);
});

test.each([
  ['HResult=-2147024891  UnauthorizedAccessException', 'denied'],
  ['HResult=-2147024809  RemoveFileSystemItemArgumentError,Microsoft.PowerShell.Commands.RemoveItemCommand', 'denied'],
  ['HResult=30  IOException', 'denied'],
  ['HResult=-2147024864  IOException', 'other'],
  ['HResult=-2147024893  DirectoryNotFoundException', 'missing'],
  ['EXDEV', 'other'],
  ['EBUSY', 'busy'],
  ['probe.sh: 11: rm: Permission denied', 'other'],
  ["rm: cannot remove 'file.txt': Permission denied", 'denied'],
  ['ECONNREFUSED', 'refused'],
  ['', 'done'],
])('%j is %s', (said, outcome) => {
  expect(outcomeIn(record('p', said))).toBe(outcome);
});

test('a denial outside the record, or in an unfinished one, counts for nothing', () => {
  expect([`EPERM\n${record('p')}EPERM\n`, `${nonce} begin p file\nEPERM\n${record('q')}`].map(outcomeIn)).toEqual([
    'done',
    undefined,
  ]);
});

test.each([
  ['pc\\codexsandboxoffline', 'unelevated', false, 'elevated'],
  ['pc\\me', 'elevated', false, 'unelevated'],
  ['pc\\me', 'mxc', false, 'mxc'],
  ['pc\\me', 'elevated', true, 'mxc or unelevated'],
  ['Access is denied.', 'elevated', false, 'unknown'],
])('whoami %s, configured %s, prefer_mxc %s: the backend is %s', (account, configured, prefersMxc, backend) => {
  expect(windowsBackendThatRan(account, configured, prefersMxc)).toBe(backend);
});
