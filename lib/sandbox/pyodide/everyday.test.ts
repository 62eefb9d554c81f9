// The answers are those of CPython 3.11 on 64-bit Linux with glibc.
import { expect, test } from "vitest";
import { readAnswers } from "../testing/everyday";
import { testSandbox } from "./testing/python";

const { valueOf, errorOf } = testSandbox();
const ANSWERS = readAnswers(new URL("testing/everyday.txt", import.meta.url));

const SCRIPT = `
import array, ast, asyncio, base64, binascii, bisect, bz2, calendar, codecs, collections, csv, datetime, decimal, difflib
import email.policy, email.utils, fnmatch, fractions, gzip, hashlib, heapq, hmac, html, io, ipaddress, itertools, json
import locale, lzma, math, mimetypes, os, pathlib, pickle, plistlib, pprint, quopri, random, re, secrets, shlex, socket
import sqlite3, statistics, string, struct, sys, tempfile, textwrap, time, tomllib, unicodedata, urllib.parse, uuid
import xml.dom.minidom, xml.etree.ElementTree, zipfile, zlib, zoneinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

T = datetime.datetime(2024, 3, 5, 16, 5, 9)
result = {}
for call in calls:
    try:
        result[call] = json.dumps(eval(call), ensure_ascii=False, separators=(",", ":"))
    except Exception as error:
        result[call] = "throws " + type(error).__name__
`;

test("everyday calls give what CPython gives", async () => {
  expect(await valueOf(SCRIPT, { names: { calls: Object.keys(ANSWERS) } })).toEqual(ANSWERS);
});

test.each([
  ["import time\ntime.tzset()", "always UTC"],
  ["from hashlib import scrypt", "pbkdf2_hmac"],
  ["import locale\nlocale.setlocale(locale.LC_ALL, 'de_DE.UTF-8')", "has no locale 'de_DE.UTF-8'"],
])("what it lacks is an error that says so: %j", async (code, words) => {
  expect((await errorOf(code)).message).toContain(words);
});
