problems:
  - {problem: temperature, points: 4}
  - {problem: average, points: 6}
submissions: download
roster: worksheet.csv
late: {after: 2026-03-01 23:59, penalty: 10%, per: day}
out: results
