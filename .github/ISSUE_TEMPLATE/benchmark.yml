name: Benchmark result
description: Send your machine's result, to become a reference that others see beside theirs
title: "Benchmark: "
body:
  - type: markdown
    attributes:
      value: |
        Close other programs, plug in a laptop, and run:

        ```sh
        sporelife bench --quick --out report.json --out card.png --out table.md
        ```

        File > Benchmark does the same in the window and in the page.
  - type: input
    id: machine
    attributes:
      label: Machine
      description: The GPU and the CPU, and the browser if you used one. Say so if it is a virtual machine or an emulator.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: Report
      description: Attach report.json, unchanged. It names your hardware, your system and its kernel.
    validations:
      required: true
  - type: textarea
    id: table
    attributes:
      label: Card or table
      description: Attach card.png, or paste table.md.
  - type: checkboxes
    id: permission
    attributes:
      label: Permission
      options:
        - label: I ran this myself, and Sporelife may include the report under its MIT license.
          required: true
