#!/usr/bin/env node
require('./require-node.cjs');
require('./start.cjs');
