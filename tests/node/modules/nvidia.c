/* Stands in for NVIDIA's kernel module. /dev/nvidia0 reads as its version, and keeps the module loaded while open. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

static char *version = "";
module_param(version, charp, 0444);

static ssize_t read_version(struct file *file, char __user *to, size_t size, loff_t *offset)
{
    return simple_read_from_buffer(to, size, offset, version, strlen(version));
}

static const struct file_operations operations = {.owner = THIS_MODULE, .read = read_version};
static struct miscdevice gpu = {.minor = MISC_DYNAMIC_MINOR, .name = "nvidia0", .fops = &operations, .mode = 0666};
module_misc_device(gpu);

MODULE_DESCRIPTION("A stand-in for a GPU's driver");
MODULE_LICENSE("Dual MIT/GPL");
